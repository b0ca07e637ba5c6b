#include "hone/formalisms/tchecker/detail/arithmetic.h"

#include <algorithm>

namespace hone::detail::tchecker {
namespace {

bool is(const Integer& a, const Number& value) { return a.is_constant() && a.low == value; }
Number magnitude(const Integer& a) { return std::max(a.low.abs(), a.high.abs()); }
Number truncated(const Number& a, const Number& b) { return a.abs().div(b.abs()) * (a.sign() * b.sign()); }

/// The extremes of a function that is monotone in each argument.
template <class Function>
std::pair<Number, Number> extremes(const Integer& a, const Integer& b, Function apply) {
  return std::minmax(
      {apply(a.low, b.low), apply(a.low, b.high), apply(a.high, b.low), apply(a.high, b.high)});
}

}  // namespace

Integer Arithmetic::negative(const Integer& a) const {
  return bounded(ctx_->make(Op::Neg, {a.term}), -a.high, -a.low);
}

Integer Arithmetic::sum(const Integer& a, const Integer& b) const {
  if (is(a, 0)) return b;
  return is(b, 0) ? a : bounded(ctx_->add(a.term, b.term), a.low + b.low, a.high + b.high);
}

Integer Arithmetic::difference(const Integer& a, const Integer& b) const {
  if (is(a, 0)) return negative(b);
  return is(b, 0) ? a : bounded(ctx_->sub(a.term, b.term), a.low - b.high, a.high - b.low);
}

Integer Arithmetic::product(const Integer& a, const Integer& b) const {
  if (is(a, 1)) return b;
  if (is(b, 1)) return a;
  const auto [low, high] = extremes(a, b, std::multiplies<>());
  return bounded(ctx_->mul(a.term, b.term), low, high);
}

/// Core's division agrees with C's unless the dividend is negative.
Term Arithmetic::towards_zero(Op euclidean, const Integer& a, const Integer& b) const {
  const Term plain = ctx_->make(euclidean, {a.term, b.term});
  if (a.low >= 0) return plain;
  const Term mirrored = ctx_->make(Op::Neg, {ctx_->make(euclidean, {negative(a).term, b.term})});
  return ctx_->ite(below(a, constant(0)), mirrored, plain);
}

Integer Arithmetic::quotient(const Integer& a, const Integer& b) const {
  if (is(b, 1)) return a;
  const Term term = towards_zero(Op::IntDiv, a, b);
  if (b.low <= 0 && 0 <= b.high)
    return bounded(term, a.low >= 0 && b.low >= 0 ? Number() : -magnitude(a), magnitude(a));
  const auto [low, high] = extremes(a, b, truncated);
  return bounded(term, low, high);
}

Integer Arithmetic::remainder(const Integer& a, const Integer& b) const {
  if (is(b, 0) || magnitude(a) < b.low) return a;
  if (a.is_constant() && b.is_constant()) return constant(a.low - truncated(a.low, b.low) * b.low);
  const Number most = magnitude(b) - 1;
  return bounded(towards_zero(Op::Mod, a, b), std::clamp(a.low, -most, Number()),
                 std::clamp(a.high, Number(), most));
}

Integer Arithmetic::conditional(Term condition, const Integer& then, const Integer& otherwise) const {
  if (ctx_->is_constant(condition)) return condition.is_true() ? then : otherwise;
  return bounded(ctx_->ite(condition, then.term, otherwise.term), std::min(then.low, otherwise.low),
                 std::max(then.high, otherwise.high));
}

Term Arithmetic::below(const Integer& a, const Integer& b) const {
  if (a.high < b.low) return kTrue;
  return a.low >= b.high ? kFalse : ctx_->lt(a.term, b.term);
}

Term Arithmetic::at_most(const Integer& a, const Integer& b) const {
  if (a.high <= b.low) return kTrue;
  return a.low > b.high ? kFalse : ctx_->le(a.term, b.term);
}

Term Arithmetic::equal(const Integer& a, const Integer& b) const {
  if (a.high < b.low || b.high < a.low) return kFalse;
  return a.term == b.term ? kTrue : ctx_->eq(a.term, b.term);
}

Term Arithmetic::within(const Integer& a, const Number& low, const Number& high) const {
  return ctx_->all({at_most(constant(low), a), at_most(a, constant(high))});
}

}  // namespace hone::detail::tchecker
