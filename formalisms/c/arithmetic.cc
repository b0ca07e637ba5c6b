#include "hone/formalisms/c/arithmetic.h"

#include <algorithm>
#include <limits>

#include "hone/core/evaluator.h"

namespace hone::c::detail {
namespace {

using TypeKind = ir::Type::Kind;

bool is_signed(ir::Type type) { return type.kind != TypeKind::Unsigned; }

}  // namespace

Number Arithmetic::least(ir::Type type) {
  if (type.kind == TypeKind::Pointer) type = kAddress;
  if (!is_signed(type)) return 0;
  // Every address comes by here, and 2^63 would be a big number.
  return type.bits == 64 ? std::numeric_limits<std::int64_t>::min() : -Number::power_of_two(type.bits - 1);
}

Number Arithmetic::greatest(ir::Type type) {
  if (type.kind == TypeKind::Pointer) type = kAddress;
  return is_signed(type) ? -(least(type) + 1) : Number::power_of_two(type.bits) - 1;
}

Sort Arithmetic::sort(ir::Type type) {
  if (type == ir::kBool) return Sort::boolean();
  if (type.kind == TypeKind::Pointer) type = kAddress;
  if (type.kind != TypeKind::Float) return bits_ ? Sort::bit_vector(type.bits) : Sort::integer();
  needs_bits_ = true;
  switch (type.bits) {
    case 32: return Sort::floating(8, 24);
    case 64: return Sort::floating(11, 53);
    case 80: return Sort::floating(15, 64);
    default: return Sort::floating(15, 113);
  }
}

Term Arithmetic::make(Op op, std::initializer_list<Term> arguments, Indices indices) {
  const Term term = ctx_.make(op, arguments, indices);
  std::vector<Value> values;
  for (const Term argument : arguments) {
    if (!ctx_.is_constant(argument)) return term;
    values.push_back(ctx_.value(argument));
  }
  return ctx_.constant(ctx_.sort(term), apply_operator(ctx_, term, values));
}

Scalar Arithmetic::bounded(ir::Type type, Term term, const Number& low, const Number& high) const {
  if (type.kind == TypeKind::Float) return {type, term};
  if (!ctx_.is_constant(term)) return {type, term, low, high};
  Number value = ctx_.value(term).number();
  if (bits_ && value > greatest(type)) value -= Number::power_of_two(ctx_.sort(term).width());
  return {type, term, value, value};
}

Scalar Arithmetic::any(ir::Type type, Term term) const {
  return bounded(type, term, least(type), greatest(type));
}

Scalar Arithmetic::constant(ir::Type type, const Number& value) {
  const Sort of_type = sort(type);
  return any(type, of_type.is_bit_vector() ? ctx_.bit_vector(of_type.width(), value)
                                           : ctx_.constant(of_type, value));
}

Term Arithmetic::is_value(ir::Type type, Term term) {
  if (!ctx_.sort(term).is_int() || type.kind == TypeKind::Pointer) return kTrue;
  return ctx_.all(
      {make(Op::Le, {ctx_.integer(least(type)), term}), make(Op::Le, {term, ctx_.integer(greatest(type))})});
}

Scalar Arithmetic::choose(Term condition, const Scalar& then, const Scalar& otherwise) {
  if (ctx_.is_constant(condition)) return condition.is_true() ? then : otherwise;
  Scalar result{then.type, ctx_.ite(condition, then.term, otherwise.term), std::min(then.low, otherwise.low),
                std::max(then.high, otherwise.high)};
  for (const auto part : kTags) {
    if (!(then.*part).is_true() || !(otherwise.*part).is_true())
      result.*part = ctx_.ite(condition, tag(then.*part).term, tag(otherwise.*part).term);
  }
  return result;
}

Scalar Arithmetic::wrap(const Scalar& exact, ir::Type type) {
  const Number low = least(type);
  const Number high = greatest(type);
  if (exact.low >= low && exact.high <= high) return {type, exact.term, exact.low, exact.high};
  const Number size = high - low + 1;
  const auto plus = [&](Term term, const Number& amount) {
    return amount == 0 ? term : make(Op::Add, {term, ctx_.integer(amount)});
  };
  if (exact.low < low - size || exact.high > high + size)
    return any(type, plus(make(Op::Mod, {plus(exact.term, -low), ctx_.integer(size)}), low));
  // One round at most: two cases are easier for a solver than a remainder.
  Term term = exact.term;
  if (exact.high > high)
    term = ctx_.ite(make(Op::Le, {exact.term, ctx_.integer(high)}), term, plus(exact.term, -size));
  if (exact.low < low)
    term = ctx_.ite(make(Op::Le, {ctx_.integer(low), exact.term}), term, plus(exact.term, size));
  return any(type, term);
}

Scalar Arithmetic::convert(const Scalar& value, ir::Type type) {
  if (value.type == type) return value;
  if (value.type == ir::kBool) return choose(value.term, constant(type, 1), constant(type, 0));
  if (type == ir::kBool) return truth(ctx_.negate(equal(value, constant(value.type, 0))));
  if (!bits_) return wrap(value, type);
  const std::uint32_t from = sort(value.type).width();
  const std::uint32_t to = sort(type).width();
  Term term = value.term;
  if (to < from) term = make(Op::Extract, {term}, {to - 1, 0});
  if (to > from) term = make(value.low < 0 ? Op::SignExtend : Op::ZeroExtend, {term}, {to - from});
  return value.low >= least(type) && value.high <= greatest(type) ? bounded(type, term, value.low, value.high)
                                                                  : any(type, term);
}

/// With the bounds of the mathematical result, though the term of a bit-vector wraps around.
Scalar Arithmetic::exact(Sum op, const Scalar& a, const Scalar& b) {
  const auto is = [](const Scalar& value, int number) { return value.low == number && value.high == number; };
  if (is(b, op == Sum::Multiply ? 1 : 0)) return a;
  if (op == Sum::Add && is(a, 0)) return {a.type, b.term, b.low, b.high};
  if (op == Sum::Add)
    return {a.type, make(bits_ ? Op::BvAdd : Op::Add, {a.term, b.term}), a.low + b.low, a.high + b.high};
  if (op == Sum::Subtract)
    return {a.type, make(bits_ ? Op::BvSub : Op::Sub, {a.term, b.term}), a.low - b.high, a.high - b.low};
  const auto [low, high] = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return {a.type, make(bits_ ? Op::BvMul : Op::Mul, {a.term, b.term}), low, high};
}

Scalar Arithmetic::wrapping(Sum op, const Scalar& a, const Scalar& b) {
  Scalar result = exact(op, a, b);
  if (!bits_) return wrap(result, a.type);
  return result.low >= least(a.type) && result.high <= greatest(a.type) ? result : any(a.type, result.term);
}

Scalar Arithmetic::fitting(Sum op, const Scalar& a, const Scalar& b) {
  const Scalar result = exact(op, a, b);
  const auto clamped = [&](const Number& bound) {
    return std::clamp(bound, least(a.type), greatest(a.type));
  };
  return bounded(a.type, result.term, clamped(result.low), clamped(result.high));
}

Term Arithmetic::fits(Sum op, const Scalar& a, const Scalar& b) {
  const Number low = least(a.type);
  const Number high = greatest(a.type);
  if (!bits_) return within(exact(op, a, b), low, high);
  if (op != Sum::Subtract && a.low == a.high && b.low != b.high) return fits(op, b, a);
  if (b.low == b.high && op != Sum::Multiply) {
    const Number added = op == Sum::Add ? b.low : -b.low;
    return within(a, low - added, high - added);
  }
  if (b.low == b.high && b.low > 0) return within(a, (low / b.low).ceil(), (high / b.low).floor());
  const ir::Type wide{TypeKind::Signed, op == Sum::Multiply ? (2 * a.type.bits) + 1 : a.type.bits + 2};
  return within(exact(op, convert(a, wide), convert(b, wide)), low, high);
}

Scalar Arithmetic::quotient(const Scalar& a, const Scalar& b) {
  const Number size = std::max(a.low.abs(), a.high.abs());
  const bool natural = a.low >= 0 && b.low >= 0;
  Term term = make(bits_ ? (natural ? Op::BvUdiv : Op::BvSdiv) : Op::IntDiv, {a.term, b.term});
  if (!bits_ && a.low < 0)
    term = ctx_.ite(within(a, 0, a.high), term,
                    make(Op::Neg, {make(Op::IntDiv, {make(Op::Neg, {a.term}), b.term})}));
  const Number most = (size / std::max<Number>(b.low, 1)).floor();
  return bounded(a.type, term, natural ? 0 : std::max(-most, least(a.type)),
                 std::min(most, greatest(a.type)));
}

Scalar Arithmetic::remainder(const Scalar& a, const Scalar& b) {
  const Number most = std::max<Number>(std::max(b.low.abs(), b.high.abs()) - 1, 0);
  Term term = make(bits_ ? (a.low >= 0 && b.low >= 0 ? Op::BvUrem : Op::BvSrem) : Op::Mod, {a.term, b.term});
  if (!bits_ && a.low < 0)
    term = ctx_.ite(within(a, 0, a.high), term,
                    make(Op::Neg, {make(Op::Mod, {make(Op::Neg, {a.term}), b.term})}));
  return bounded(a.type, term, a.low >= 0 ? 0 : -most, most);
}

Term Arithmetic::equal(const Scalar& a, const Scalar& b) {
  if (a.high < b.low || b.high < a.low) return kFalse;
  if (a.term == b.term) return kTrue;
  // A condition that has been turned into a number is compared as the condition.
  if (const auto in = ctx_.arguments(a.term); ctx_.op(a.term) == Op::Ite && ctx_.is_constant(b.term) &&
                                              ctx_.is_constant(in[1]) && ctx_.is_constant(in[2]))
    return in[1] == b.term ? in[0] : ctx_.all({ctx_.negate(in[0]), Term::truth(in[2] == b.term)});
  return make(Op::Eq, {a.term, b.term});
}

Term Arithmetic::at_most(const Scalar& a, const Scalar& b) {
  if (a.high <= b.low || a.low > b.high) return Term::truth(a.high <= b.low);
  if (!bits_) return make(Op::Le, {a.term, b.term});
  return make(is_signed(a.type) ? Op::BvSle : Op::BvUle, {a.term, b.term});
}

Term Arithmetic::within(const Scalar& value, const Number& low, const Number& high) {
  if (value.low > high || value.high < low) return kFalse;
  return ctx_.all({value.low >= low ? kTrue : at_most(constant(value.type, low), value),
                   value.high <= high ? kTrue : at_most(value, constant(value.type, high))});
}

}  // namespace hone::c::detail
