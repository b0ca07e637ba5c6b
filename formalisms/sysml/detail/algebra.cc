#include "hone/formalisms/sysml/detail/algebra.h"

#include <algorithm>
#include <array>

#include "hone/core/evaluator.h"
#include "hone/formalisms/sysml/instance.h"

namespace hone::sysml::detail {
namespace {

using DatumKind = Datum::Kind;

std::string noun(DatumKind kind) {
  constexpr std::array nouns{"a Boolean", "a number", "a part, a literal or a string", "a sequence"};
  return nouns.at(static_cast<std::size_t>(kind));
}

bool has_open_length(const Datum& datum) {
  return !std::ranges::all_of(datum.items, &Term::is_true, &Datum::present);
}

}  // namespace

Gap::Gap(const Span& at, const std::string& what) : std::runtime_error(place(at) + ": " + what) {}

Gap unresolved(const Path& path) { return {path.span, "'" + text_of(path.span) + "' is unresolved"}; }

Term Algebra::real(Term number) {
  if (!ctx_.sort(number).is_int()) return number;
  return ctx_.is_constant(number) ? ctx_.real(ctx_.value(number).number()) : ctx_.make(Op::ToReal, {number});
}

Term Algebra::make(Op op, std::vector<Term> operands) {
  if (op == Op::RealDiv || std::ranges::any_of(operands, [&](Term at) { return ctx_.sort(at).is_real(); })) {
    for (Term& operand : operands) operand = real(operand);
  }
  if (operands.size() == 2 && operands[0] == operands[1] && (op == Op::Eq || op == Op::Le)) return kTrue;
  const Term term = ctx_.make(op, operands);
  std::vector<Value> values;
  for (const Term operand : operands) {
    if (!ctx_.is_constant(operand)) return term;
    values.push_back(ctx_.value(operand));
  }
  return ctx_.constant(ctx_.sort(term), apply_operator(ctx_, term, values));
}

Term Algebra::ite(Term condition, Term then, Term otherwise) {
  if (then == otherwise || condition.is_true()) return then;
  if (condition.is_false()) return otherwise;
  if (otherwise.is_false()) return all({condition, then});
  if (then.is_false()) return all({ctx_.negate(condition), otherwise});
  return make(Op::Ite, {condition, then, otherwise});
}

std::optional<Number> Algebra::known(const Datum& datum) const {
  if (datum.kind > DatumKind::Number || !datum.fault.is_false() || !ctx_.is_constant(datum.term))
    return std::nullopt;
  return ctx_.value(datum.term).number();
}

Term Algebra::flag(const std::string& message) {
  const Term made = problem_.flags.emplace_back(
      ctx_.variable("fault#" + std::to_string(problem_.flags.size()), Sort::boolean()));
  problem_.hazards.emplace(made, message);
  return made;
}

Term Algebra::hazard(Term condition, const Span& at, const std::string& what) {
  if (condition.is_false()) return condition;
  if (condition.is_true()) return flag(place(at) + ": " + what);
  problem_.hazards.emplace(condition, place(at) + ": " + what);
  return condition;
}

void Algebra::note(const Gap& gap) {
  ++gaps_met_;
  if (noted_.insert(gap.what()).second) problem_.gaps.emplace_back(gap.what());
}

Term Algebra::fault_of(const Gap& gap) {
  note(gap);
  const auto [entry, is_new] = gap_flags_.try_emplace(gap.what());
  if (is_new) entry->second = problem_.gap_flags.emplace_back(flag(gap.what()));
  return entry->second;
}

Term Algebra::caveat(const Gap& gap) {
  note(gap);
  const auto [entry, is_new] = caveats_.try_emplace(gap.what());
  if (is_new) entry->second = problem_.caveats.emplace_back(flag(gap.what()));
  return ctx_.negate(entry->second);
}

Term Algebra::without_gaps(Term fault) {
  TermMap<Term> cleared;
  for (const Term caveat_flag : problem_.caveats) cleared[caveat_flag] = kTrue;
  for (const Term gap_flag : problem_.gap_flags) cleared[gap_flag] = kFalse;
  return Substitution(ctx_, std::move(cleared))(fault);
}

Datum Algebra::single(Datum datum, const Span& at) {
  if (datum.kind != DatumKind::Sequence) return datum;
  if (has_open_length(datum)) {
    const Term is_not_one = hazard(ctx_.negate(is(size(datum).term, 1)), at,
                                   "'" + text_of(at) + "' has no value or several, where one is needed");
    Datum only = item_at(datum, Datum::number(constant(1)), at);
    only.fault = any({datum.fault, is_not_one});
    return only;
  }
  const auto is_first = [&](const Datum& item) {
    const Datum& first = datum.items[0];
    return item.term == first.term && item.options == first.options;
  };
  if (datum.items.empty()) throw Gap(at, "'" + text_of(at) + "' is empty, where one value is needed");
  if (!std::ranges::all_of(datum.items, is_first))
    throw Gap(at, "'" + text_of(at) + "' is a sequence, where one value is needed");
  Datum first = datum.items[0];
  first.fault = datum.fault;
  return first;
}

Datum Algebra::expect(DatumKind kind, Datum datum, const Span& at) {
  datum = single(std::move(datum), at);
  if (datum.kind != kind)
    throw Gap(at, "'" + text_of(at) + "' has " + noun(datum.kind) + ", where " + noun(kind) + " is needed");
  return datum;
}

std::vector<Datum> Algebra::items_of(const Datum& datum) {
  return datum.kind == DatumKind::Sequence ? datum.items : std::vector{datum};
}

Datum Algebra::sequence(const std::vector<Datum>& parts) {
  Datum joined;
  std::vector<Term> faults;
  for (const Datum& part : parts) {
    faults.push_back(all({part.present, part.fault}));
    if (part.uncounted != nullptr) joined.uncounted = part.uncounted;
    for (Datum& item : items_of(part)) {
      if (part.kind == DatumKind::Sequence) item.present = all({part.present, item.present});
      item.fault = kFalse;
      item.uncounted = nullptr;
      if (!item.present.is_false()) joined.items.push_back(std::move(item));
    }
  }
  joined.fault = ctx_.any(faults);
  return joined;
}

Datum Algebra::choose(Term condition, Datum then, Datum otherwise, const Span& at) {
  if (ctx_.is_constant(condition)) return condition.is_true() ? then : otherwise;
  if (then.kind == DatumKind::Sequence || otherwise.kind == DatumKind::Sequence) {
    const bool in_step = then.kind == otherwise.kind && then.items.size() == otherwise.items.size();
    then.present = condition;
    otherwise.present = ctx_.negate(condition);
    Datum both = sequence({then, otherwise});
    if (!in_step) return both;
    both.items.clear();
    for (std::size_t i = 0; i < then.items.size(); ++i) {
      both.items.push_back(choose(condition, then.items[i], otherwise.items[i], at));
      both.items.back().present = ite(condition, then.items[i].present, otherwise.items[i].present);
    }
    return both;
  }
  otherwise = expect(then.kind, otherwise, at);
  if (then.kind == DatumKind::Number) align(then, otherwise, at);
  then.term = ite(condition, then.term, otherwise.term);
  then.fault = ite(condition, then.fault, otherwise.fault);
  for (Datum::Option& option : then.options) option.when = all({condition, option.when});
  for (const Datum::Option& option : otherwise.options) {
    const Term when = all({ctx_.negate(condition), option.when});
    const auto same = std::ranges::find(then.options, option.instance, &Datum::Option::instance);
    if (same != then.options.end()) {
      same->when = any({same->when, when});
    } else {
      then.options.push_back({when, option.instance});
    }
  }
  return then;
}

Datum Algebra::size(const Datum& sequence) {
  std::vector<Term> counts{ctx_.integer(0), ctx_.integer(0)};
  for (const Datum& item : items_of(sequence))
    counts.push_back(ite(item.present, ctx_.integer(1), ctx_.integer(0)));
  return Datum::number(make(Op::Add, counts), sequence.fault);
}

Datum Algebra::item_at(const Datum& sequence, const Datum& index, const Span& at) {
  std::optional<Datum> found;
  std::vector<Term> hits;
  Term count = ctx_.integer(0);
  for (Datum& item : items_of(sequence)) {
    count = make(Op::Add, {count, ite(item.present, ctx_.integer(1), ctx_.integer(0))});
    hits.push_back(all({std::exchange(item.present, kTrue), make(Op::Eq, {count, index.term})}));
    found = found ? choose(hits.back(), item, *found, at) : item;
  }
  if (!found) throw Gap(at, "'" + text_of(at) + "' takes an item of an empty sequence");
  found->fault = any({sequence.fault, index.fault,
                      hazard(ctx_.negate(ctx_.any(hits)), at, "the sequence has no such item")});
  return *found;
}

Datum Algebra::equal_sequences(const Datum& a, const Datum& b, const Span& at) {
  const Term length = size(a).term;
  const Term is_as_long = make(Op::Eq, {length, size(b).term});
  std::vector<Term> same{is_as_long};
  std::vector<Term> faults{a.fault, b.fault};
  for (std::size_t i = 1; i <= std::min(a.items.size(), b.items.size()); ++i) {
    const Datum index = Datum::number(ctx_.integer(static_cast<std::int64_t>(i)));
    const Term counts = all({is_as_long, make(Op::Le, {index.term, length})});
    const Datum items = equal(item_at(a, index, at), item_at(b, index, at), at);
    same.push_back(ctx_.implies(counts, items.term));
    faults.push_back(all({counts, items.fault}));
  }
  return Datum::boolean(ctx_.all(same), ctx_.any(faults));
}

Datum Algebra::equal_objects(Instance& a, Instance& b, const Span& at) {
  if (&a == &b || (a.identity != nullptr && a.identity == b.identity)) return Datum::boolean(kTrue);
  if (a.is_text() && b.is_text()) return Datum::boolean(make(Op::Eq, {a.text_index, b.text_index}));
  if (a.is_structured_value() || b.is_structured_value()) return compare_structures_(a, b, at);
  if (a.is_text() || b.is_text()) return Datum::boolean(kFalse);
  const auto may_be_another = [](const Instance& one) {
    return one.whole != nullptr || one.shape->lineage[0]->is_portion ||
           (one.is_arbitrary && one.identity == nullptr);
  };
  if (may_be_another(a) || may_be_another(b))
    return Datum::boolean(kFalse,
                          caveat(Gap(at, "the model leaves open whether these are the same individual")));
  return Datum::boolean(kFalse);
}

Datum Algebra::equal(const Datum& a, const Datum& b, const Span& at) {
  const auto may_be_null = [](const Datum& side) {
    return side.kind == DatumKind::Sequence && (side.items.empty() || has_open_length(side));
  };
  if ((a.kind == DatumKind::Sequence && b.kind == DatumKind::Sequence) || may_be_null(a) || may_be_null(b))
    return equal_sequences(sequence({a}), sequence({b}), at);
  const Datum left = single(a, at);
  const Datum right = expect(left.kind, b, at);
  if (left.kind != DatumKind::Object) return compare(Op::Eq, left, right, at);
  std::vector<Term> matches;
  std::vector<Term> faults{left.fault, right.fault};
  for (const Datum::Option& one : left.options) {
    for (const Datum::Option& other : right.options) {
      const Datum same = equal_objects(*one.instance, *other.instance, at);
      matches.push_back(all({one.when, other.when, same.term}));
      faults.push_back(all({one.when, other.when, same.fault}));
    }
  }
  return Datum::boolean(ctx_.any(matches), ctx_.any(faults));
}

}  // namespace hone::sysml::detail
