#include "hone/core/symex/term_values.h"

#include "hone/core/diagnostics.h"

namespace hone::symex {

TermValues::TermValues(const Context& ctx, std::span<const Variable> variables, Dag& dag, Arrays& arrays,
                       Paths& paths, Stores& stores)
    : ctx_(ctx), dag_(dag), arrays_(arrays), paths_(paths), stores_(stores), entries_(ctx.size()) {
  for (std::uint32_t place = 0; place < variables.size(); ++place)
    entries_[variables[place].term.id()].variable = place;
}

void TermValues::begin(Stores::Store store) {
  store_ = store;
  if (!locals_.empty()) locals_.clear();
  forget();
}

std::optional<Ref> TermValues::chosen(Term local) const {
  const auto found = locals_.find(local);
  return found == locals_.end() ? std::nullopt : std::optional(found->second);
}

Ref TermValues::operator()(Term term) {
  if (has(term)) return of(term);
  for (stack_.assign(1, {term, 0}); !stack_.empty();) {
    const Term next = stack_.back().first;
    if (const std::optional<Term> part = needed(next, stack_.back().second)) {
      stack_.emplace_back(*part, 0);
      continue;
    }
    stack_.pop_back();
    Ref value = ctx_.arguments(next).empty() ? leaf(next) : combined(next);
    if (value > kYes && ctx_.sort(next).is_bool()) value = paths_.settled(value);
    entries_[next.id()].value = value;
    entries_[next.id()].valid_until = ctx_.is_constant(next) ? kAlways : now_;
  }
  return of(term);
}

std::optional<Term> TermValues::guard_of_store(Term store) const {
  const auto in = ctx_.arguments(store);
  if (ctx_.op(in[2]) != Op::Ite) return std::nullopt;
  const Term otherwise = ctx_.argument(in[2], 2);
  const bool puts_back = ctx_.op(otherwise) == Op::Select && ctx_.argument(otherwise, 0) == in[0] &&
                         ctx_.argument(otherwise, 1) == in[1];
  return puts_back ? std::optional(ctx_.argument(in[2], 0)) : std::nullopt;
}

std::optional<Term> TermValues::needed(Term term, std::uint32_t& next) const {
  const auto in = ctx_.arguments(term);
  const Op op = ctx_.op(term);
  const auto unless_known = [&](Term part) { return has(part) ? std::nullopt : std::optional(part); };
  if (op == Op::Ite && has(in[0]) && of(in[0]) <= kYes) return unless_known(in[of(in[0]) == kYes ? 1 : 2]);
  if (const std::optional<Term> guard = op == Op::Store ? guard_of_store(term) : std::nullopt) {
    if (!has(*guard)) return guard;
    if (of(*guard) == kNo) return unless_known(in[0]);
  }
  for (; next < in.size(); ++next) {
    if (!has(in[next])) return in[next];
    if ((op == Op::And && of(in[next]) == kNo) || (op == Op::Or && of(in[next]) == kYes)) break;
  }
  return std::nullopt;
}

Ref TermValues::leaf(Term term) {
  if (ctx_.is_constant(term)) return arrays_.constant(ctx_.sort(term), ctx_.value(term));
  if (!ctx_.is_variable(term)) throw Unsupported("a quantifier, in symbolic execution");
  if (place_of(term) != kLocal) return stores_.get(store_, place_of(term));
  const auto [place, is_new] = locals_.try_emplace(term);
  if (is_new) place->second = arrays_.any(ctx_.sort(term));
  return place->second;
}

Ref TermValues::junction(Term term) {
  const bool is_conjunction = ctx_.op(term) == Op::And;
  const Id decisive = is_conjunction ? kNo : kYes;
  for (const Term part : ctx_.arguments(term)) {
    if (of(part) == decisive) return decisive;
  }
  Id result = kYes - decisive;
  for (const Term part : ctx_.arguments(term)) {
    if (of(part) > kYes)
      result = is_conjunction ? dag_.both(result, of(part)) : dag_.either(result, of(part));
  }
  return result;
}

Id TermValues::element(ArrayId array, Id index) {
  if (dag_[index].kind != Dag::Kind::Cases) return paths_.narrowed(arrays_.read(array, index));
  std::vector cases(dag_.cases(index).begin(), dag_.cases(index).end());
  for (Case& each : cases)
    each.value = paths_.narrowed_where(each.condition, arrays_.read(array, each.value));
  return paths_.narrowed(dag_.one_of(std::move(cases)));
}

Ref TermValues::combined(Term term) {
  const auto in = ctx_.arguments(term);
  const Op op = ctx_.op(term);
  const Ref a = of(in[0]);
  const Ref last = of(in.back());
  switch (op) {
    case Op::Not: return dag_.negate(a);
    case Op::And:
    case Op::Or: return junction(term);
    case Op::Xor: return dag_.apply(Op::BvXor, a, last);
    case Op::Ite:
      if (a <= kYes) return of(in[a == kYes ? 1 : 2]);
      return ctx_.sort(term).is_array() ? arrays_.ite(a, of(in[1]), last) : dag_.ite(a, of(in[1]), last);
    case Op::Select: return ctx_.sort(term).is_array() ? arrays_.read(a, last) : element(a, last);
    case Op::Store: {
      const std::optional<Term> guard = guard_of_store(term);
      return guard && of(*guard) == kNo ? a : arrays_.write(a, of(in[1]), last);
    }
    case Op::Concat: return paths_.narrowed(dag_.apply(op, a, last));
    case Op::ConstArray: return arrays_.filled(ctx_.sort(term), a);
    case Op::Extract: return dag_.extract(a, ctx_.indices(term).second, ctx_.sort(term).width());
    case Op::ZeroExtend: return dag_.resize(a, ctx_.sort(term).width());
    case Op::SignExtend: return dag_.sign_extend(a, ctx_.sort(term).width());
    default: break;
  }
  if (is_on_floats(op) && op != Op::FpFma)
    return dag_.on_floats(op, {ctx_.sort(in[0]), ctx_.sort(term), ctx_.indices(term)}, a, last);
  if ((op >= Op::BvNot && op <= Op::Concat) || (op == Op::Eq && !ctx_.sort(in[0]).is_array()))
    return dag_.apply(op, a, last);
  throw Unsupported("the operator " + std::string(info(op).name) + " on " + ctx_.sort(in[0]).to_string() +
                    ", in symbolic execution");
}

}  // namespace hone::symex
