#include <algorithm>
#include <array>

#include "hone/formalisms/sysml/detail/elaborator.h"

namespace hone::sysml::detail {
namespace {

using DatumKind = Datum::Kind;

bool counts_items(std::string_view name) {
  constexpr auto names =
      std::to_array<std::string_view>({"size", "isEmpty", "notEmpty", "sum", "product", "tail"});
  return std::ranges::count(names, name) > 0;
}

/// `CollectionFunctions` has functions of these names too, which look at a collection's `elements`.
bool is_for_collections(std::string_view name) {
  constexpr auto names =
      std::to_array<std::string_view>({"size", "isEmpty", "notEmpty", "contains", "head", "tail", "last"});
  return std::ranges::count(names, name) > 0;
}

bool may_be_a_collection(const Datum::Option& option) {
  const Instance& one = *option.instance;
  return one.is_structured_value() &&
         (one.shape->by_name.contains("elements") || !one.shape->unresolved.empty());
}

/// One call of a built-in function.
class Call {
 public:
  Call(Algebra& algebra, const std::vector<Datum>& arguments, const Span& at)
      : algebra_(algebra), ctx_(algebra.ctx()), arguments_(arguments), at_(at) {}

  std::optional<Datum> operator()(std::string_view name) {
    if (is_for_collections(name) && !arguments_.empty() &&
        std::ranges::any_of(arguments_[0].options, may_be_a_collection))
      throw Gap(at_, "the functions of collections have no meaning here");
    std::optional<Datum> result = of_all(name);
    if (!result && arguments_.size() == 1) result = of_sequence(name);
    if (!result && arguments_.size() == 1) result = of_number(name);
    if (!result && arguments_.size() == 1) result = transcendental(name);
    if (!result && arguments_.size() == 2) result = of_two(name);
    for (const Datum& argument : arguments_) faults_.push_back(argument.fault);
    if (!result) return result;
    if (counts_items(name)) faults_.push_back(count_caveat(algebra_, algebra_.sequence(arguments_), at_));
    result->fault = ctx_.any({ctx_.any(faults_), result->fault});
    return result;
  }

 private:
  Datum number(std::size_t i = 0) const {
    Datum one = algebra_.expect(DatumKind::Number, arguments_[i], at_);
    faults_.push_back(one.fault);
    return one;
  }
  /// For the functions that would give another result in another unit.
  Datum plain_number() const {
    Datum one = number();
    if (one.has_unit && one.unit_factor != 1)
      throw Gap(at_, "the result of '" + text_of(at_) + "' depends on the unit; apply it to a number");
    return one;
  }
  Datum constant(const Number& value) const { return Datum::number(algebra_.constant(value)); }
  Datum apply(Function function, const Datum& x) const { return algebra_.apply(function, x, at_); }
  Term is_negative(const Datum& x) const { return algebra_.make(Op::Lt, {x.term, algebra_.constant(0)}); }

  std::vector<Datum> items(DatumKind kind) const {
    std::vector<Datum> all = algebra_.sequence(arguments_).items;
    for (const Datum& item : all) algebra_.expect(kind, item, at_);
    return all;
  }

  Datum extreme(bool is_least) const {
    const std::vector<Datum> numbers = items(DatumKind::Number);
    if (numbers.empty()) throw Gap(at_, "an empty sequence has no least or greatest item");
    Datum best = numbers[0];
    Term found = std::exchange(best.present, kTrue);
    for (Datum next : std::span(numbers).subspan(1)) {
      const Term present = std::exchange(next.present, kTrue);
      const Term beats = algebra_.compare(Op::Lt, is_least ? next : best, is_least ? best : next, at_).term;
      best = algebra_.choose(ctx_.all({present, ctx_.implies(found, beats)}), next, best, at_);
      found = ctx_.any({found, present});
    }
    best.fault = algebra_.hazard(ctx_.negate(found), at_, "the sequence is empty");
    return best;
  }

  std::optional<Datum> of_all(std::string_view name) const {
    if (name == "min" || name == "max") return extreme(name == "min");
    if (name == "sum" || name == "+") return algebra_.sum(items(DatumKind::Number), at_);
    if (name == "union" || name == "including") return algebra_.sequence(arguments_);
    if (name == "product" || name == "*") {
      Datum total = constant(1);
      for (Datum& factor : items(DatumKind::Number)) {
        factor.term = algebra_.ite(factor.present, factor.term, algebra_.constant(1));
        total = algebra_.times(total, factor);
      }
      return total;
    }
    if (name != "allTrue" && name != "anyTrue") return std::nullopt;
    const bool wants_all = name == "allTrue";
    std::vector<Term> deciding;
    for (const Datum& item : items(DatumKind::Boolean))
      deciding.push_back(ctx_.all({item.present, wants_all ? ctx_.negate(item.term) : item.term}));
    return Datum::boolean(wants_all ? ctx_.negate(ctx_.any(deciding)) : ctx_.any(deciding));
  }

  /// The items whose places, counted from 1, lie between the two.
  Datum slice(Term first, Term last) const {
    Datum kept = algebra_.sequence({arguments_[0]});
    Term count = algebra_.constant(0);
    for (Datum& item : kept.items) {
      count = algebra_.make(Op::Add,
                            {count, algebra_.ite(item.present, algebra_.constant(1), algebra_.constant(0))});
      item.present = ctx_.all(
          {item.present, algebra_.make(Op::Le, {first, count}), algebra_.make(Op::Le, {count, last})});
    }
    return algebra_.sequence({kept});
  }

  std::optional<Datum> of_sequence(std::string_view name) const {
    const Datum& sequence = arguments_[0];
    const auto size = [&] { return algebra_.size(sequence); };
    if (name == "size") return size();
    if (name == "isEmpty") return Datum::boolean(algebra_.is(size().term, 0));
    if (name == "notEmpty") return Datum::boolean(ctx_.negate(algebra_.is(size().term, 0)));
    if (name == "head" || name == "last")
      return algebra_.item_at(sequence, name == "head" ? constant(1) : size(), at_);
    if (name == "tail") return slice(algebra_.constant(2), size().term);
    return std::nullopt;
  }

  std::optional<Datum> of_number(std::string_view name) const {
    if (name == "abs")
      return algebra_.choose(is_negative(number()), algebra_.negative(number()), number(), at_);
    if (name == "floor") return algebra_.floor(plain_number());
    if (name == "ceil" || name == "ceiling")
      return algebra_.negative(algebra_.floor(algebra_.negative(plain_number())));
    if (name == "isZero") return Datum::boolean(algebra_.is(number().term, 0));
    if (name == "isUnit") return Datum::boolean(algebra_.is(plain_number().term, 1));
    if (name == "ToReal") return Datum::number(algebra_.real(plain_number().term));
    if (name == "rad") return algebra_.times(number(), constant(pi() / 180));
    if (name == "deg") return algebra_.times(number(), constant(180 / pi()));
    if (name != "round" && name != "ToInteger") return std::nullopt;
    // Both treat a number and its negative alike.
    const auto rounded = [&](Datum x) {
      if (name == "round") x.term = algebra_.make(Op::Add, {x.term, algebra_.constant(Number(1) / 2)});
      return algebra_.floor(x);
    };
    return algebra_.choose(is_negative(number()), algebra_.negative(rounded(algebra_.negative(number()))),
                           rounded(plain_number()), at_);
  }

  std::optional<Datum> transcendental(std::string_view name) const {
    const std::map<std::string_view, Function> plain{
        {"sqrt", Function::Sqrt},     {"exp", Function::Exp},      {"ln", Function::Ln},
        {"log", Function::Ln},        {"sin", Function::Sin},      {"cos", Function::Cos},
        {"arcsin", Function::Arcsin}, {"arctan", Function::Arctan}};
    if (const auto found = plain.find(name); found != plain.end()) return apply(found->second, number());
    const auto ratio = [&](Function a, const Datum& x, Function b, const Datum& y) {
      return algebra_.divide(apply(a, x), apply(b, y), at_);
    };
    if (name == "tan") return ratio(Function::Sin, number(), Function::Cos, number());
    if (name == "cot") return ratio(Function::Cos, number(), Function::Sin, number());
    if (name == "log10") return ratio(Function::Ln, number(), Function::Ln, constant(10));
    if (name != "arccos") return std::nullopt;
    return algebra_.sum(
        {apply(Function::Arcsin, constant(1)), algebra_.negative(apply(Function::Arcsin, number()))}, at_);
  }

  /// When an item of the second argument equals this one, or of the first if `in_first`.
  Term occurs(const Datum& item, bool in_first) const {
    std::vector<Term> matches;
    for (const Datum& other : Algebra::items_of(arguments_[in_first ? 0 : 1])) {
      const Datum same = algebra_.equal(item, other, at_);
      matches.push_back(ctx_.all({other.present, same.term}));
      faults_.push_back(ctx_.all({item.present, other.present, same.fault}));
    }
    return ctx_.any(matches);
  }

  Term all_of_second(bool should_occur) const {
    std::vector<Term> parts;
    for (const Datum& item : Algebra::items_of(arguments_[1]))
      parts.push_back(
          ctx_.implies(item.present, should_occur ? occurs(item, true) : ctx_.negate(occurs(item, true))));
    return ctx_.all(parts);
  }

  std::optional<Datum> of_two(std::string_view name) const {
    if (name == "rat") return algebra_.divide(number(0), number(1), at_);
    if (name == "pow") return algebra_.power(number(0), number(1), at_);
    if (name == "includes" || name == "contains" || name == "excludes")
      return Datum::boolean(all_of_second(name != "excludes"));
    if (name == "equals" || name == "same")
      return algebra_.equal(algebra_.sequence({arguments_[0]}), algebra_.sequence({arguments_[1]}), at_);
    if (name == "subsequence") return slice(number(1).term, algebra_.size(arguments_[0]).term);
    if (name != "excluding" && name != "intersection") return std::nullopt;
    Datum kept = algebra_.sequence({arguments_[0]});
    for (Datum& item : kept.items) {
      const Term shared = occurs(item, false);
      item.present = ctx_.all({item.present, name == "excluding" ? ctx_.negate(shared) : shared});
    }
    return algebra_.sequence({kept});
  }

  Algebra& algebra_;
  Context& ctx_;
  const std::vector<Datum>& arguments_;
  const Span& at_;
  mutable std::vector<Term> faults_;  ///< Of reading the arguments.
};

}  // namespace

Term count_caveat(Algebra& algebra, const Datum& sequence, const Span& at) {
  if (sequence.uncounted == nullptr) return kFalse;
  return algebra.caveat(Gap(at, "'" + std::string(name_of(*sequence.uncounted)) +
                                    "' has no multiplicity, so it may have more values than one, or none"));
}

std::optional<Datum> call_builtin(Algebra& algebra, std::string_view name,
                                  const std::vector<Datum>& arguments, const Span& at) {
  return Call(algebra, arguments, at)(name);
}

}  // namespace hone::sysml::detail
