#include "hone/formalisms/c/detail/expressions.h"

#include <algorithm>

#include "hone/core/floating.h"
#include "hone/core/unspecified.h"

namespace hone::c::detail {
namespace {

using Operator = ir::Expression::Op;
using TypeKind = ir::Type::Kind;
using Sum = Arithmetic::Sum;

}  // namespace

Scalar Expressions::value_if(Term condition, const ir::Value& expression) {
  const Term outer = std::exchange(effect_.path, ctx_.all({effect_.path, condition}));
  Scalar result = value(expression);
  effect_.path = outer;
  return result;
}

Scalar Expressions::value(const ir::Value& expression) {
  const auto& [op, type, operands, number_in_it, digits] = *expression;
  if (op == Operator::Constant) {
    const Number given = Number::parse(digits).value_or(0);
    if (type.kind == TypeKind::Pointer) return convert(number(given), type);
    return arithmetic_.constant(
        type, type.kind == TypeKind::Float ? Float(arithmetic_.sort(type), given).bits() : given);
  }
  if (op == Operator::Address) return memory_.address(number_in_it);
  if (op == Operator::Load) return memory_.load(place(operands[0]), type, effect_);
  Scalar a = value(operands[0]);
  switch (op) {
    case Operator::View: return a;
    case Operator::Size:
      return arithmetic_.convert(memory_.size({a, memory_.targets_of(*operands[0])}, effect_), type);
    case Operator::Convert: return convert(a, type);
    case Operator::Not: return arithmetic_.truth(ctx_.negate(a.term));
    case Operator::And: return arithmetic_.truth(ctx_.all({a.term, value_if(a.term, operands[1]).term}));
    case Operator::Or:
      return arithmetic_.truth(ctx_.any({a.term, value_if(ctx_.negate(a.term), operands[1]).term}));
    case Operator::Choose: {
      const Scalar then = value_if(a.term, operands[1]);
      return arithmetic_.choose(a.term, then, value_if(ctx_.negate(a.term), operands[2]));
    }
    default: break;
  }
  Scalar b = operands.size() > 1 ? value(operands[1]) : a;
  if (a.type.kind == TypeKind::Pointer) return on_pointers(*expression, a, b);
  if (a.type.kind == TypeKind::Float) return on_floats(*expression, a, b);
  for (Scalar* operand : {&a, &b}) {
    if (operand->type == ir::kBool) *operand = arithmetic_.convert(*operand, {TypeKind::Unsigned, 8});
  }
  return arithmetic_.convert(on_integers(*expression, a, b), type);
}

Scalar Expressions::convert(const Scalar& from, ir::Type type) {
  if (from.type.kind == TypeKind::Pointer) {
    const Term nowhere = arithmetic_.equal(arithmetic_.any(kAddress, from.target), number(0));
    if (type.kind == TypeKind::Pointer) return from;
    if (type == ir::kBool)
      return arithmetic_.truth(
          ctx_.negate(ctx_.all({nowhere, arithmetic_.equal(offset_of(from), number(0))})));
    effect_.supported_if(ctx_, nowhere, "the value of an address as an integer");
    return arithmetic_.convert(offset_of(from), type);
  }
  if (type.kind == TypeKind::Pointer) {
    const Scalar offset =
        arithmetic_.convert(arithmetic_.convert(from, {TypeKind::Signed, type.bits}), kAddress);
    return {type, offset.term, offset.low, offset.high, number(0).term};
  }
  if (type.kind == TypeKind::Float) {
    const Sort sort = arithmetic_.sort(type);
    const Indices format{sort.exponent_bits(), sort.significand_bits()};
    if (from.type.kind == TypeKind::Float)
      return {type, from.type == type ? from.term : arithmetic_.make(Op::FpToFp, {from.term}, format)};
    const Scalar whole = from.type == ir::kBool ? arithmetic_.convert(from, {TypeKind::Unsigned, 8}) : from;
    return {type,
            arithmetic_.make(whole.type.kind == TypeKind::Signed ? Op::FpFromSigned : Op::FpFromUnsigned,
                             {arithmetic_.to_bits(whole)}, format)};
  }
  if (from.type.kind != TypeKind::Float) return arithmetic_.convert(from, type);
  if (type == ir::kBool) return arithmetic_.truth(ctx_.negate(arithmetic_.make(Op::FpIsZero, {from.term})));
  const Term bits = ctx_.make(type.kind == TypeKind::Signed ? Op::FpToSigned : Op::FpToUnsigned, {from.term},
                              {type.bits, 0, Rounding::TowardZero});
  effect_.defined_if(ctx_, conversion_fits(ctx_, bits), "float out of an integer's range",
                     Check::SignedOverflow);
  return arithmetic_.from_bits(type, bits);
}

Scalar Expressions::on_pointers(const ir::Expression& expression, const Scalar& a, const Scalar& b) {
  if (expression.op == Operator::Offset) {
    // No object is this large, and a larger index could wrap around into one.
    const Number farthest =
        (Number::power_of_two(60) / std::max<Number>(Number(expression.number).abs(), 1)).floor();
    const Scalar index = arithmetic_.convert(b, kAddress);
    effect_.defined_if(ctx_, arithmetic_.within(index, -farthest, farthest), "access outside an object",
                       memory_.check_for(memory_.targets_of(*expression.operands[0]), Check::Bounds));
    const Scalar bytes = arithmetic_.fitting(Sum::Multiply, index, number(expression.number));
    return memory_.pointer(arithmetic_.fitting(Sum::Add, offset_of(a), bytes), a.target);
  }
  const Term same_object =
      arithmetic_.equal(arithmetic_.any(kAddress, a.target), arithmetic_.any(kAddress, b.target));
  if (expression.op == Operator::Equal)
    return arithmetic_.truth(ctx_.all({same_object, arithmetic_.equal(offset_of(a), offset_of(b))}));
  if (expression.op == Operator::Precedes)
    return arithmetic_.truth(ctx_.implies(same_object, arithmetic_.at_most(offset_of(a), offset_of(b))));
  effect_.supported_if(ctx_, same_object, "the order or the distance of different objects");
  if (expression.op != Operator::Distance) {
    Scalar order = on_integers(expression, offset_of(a), offset_of(b));
    if (std::ranges::none_of(expression.operands,
                             [&](const ir::Value& side) { return memory_.targets_of(*side).integer; }))
      return order;
    // A pointer that was an integer is kept with a sign, but compared without.
    const auto is_low = [&](const Scalar& side) { return arithmetic_.at_most(number(0), offset_of(side)); };
    const Term nowhere = arithmetic_.equal(arithmetic_.any(kAddress, a.target), number(0));
    return arithmetic_.truth(
        ctx_.ite(ctx_.all({nowhere, ctx_.negate(ctx_.eq(is_low(a), is_low(b)))}), is_low(a), order.term));
  }
  const Scalar bytes = arithmetic_.fitting(Sum::Subtract, offset_of(a), offset_of(b));
  return arithmetic_.convert(
      expression.number == 1 ? bytes : arithmetic_.quotient(bytes, number(expression.number)),
      expression.type);
}

Scalar Expressions::on_floats(const ir::Expression& expression, const Scalar& a, const Scalar& b) {
  const auto unary = [&](Op op, Rounding rounding = Rounding::NearestEven) {
    return arithmetic_.any(expression.type, arithmetic_.make(op, {a.term}, {0, 0, rounding}));
  };
  const auto binary = [&](Op op) {
    return arithmetic_.any(expression.type, arithmetic_.make(op, {a.term, b.term}));
  };
  switch (expression.op) {
    case Operator::Negate: return unary(Op::FpNeg);
    case Operator::Add: return binary(Op::FpAdd);
    case Operator::Subtract: return binary(Op::FpSub);
    case Operator::Multiply: return binary(Op::FpMul);
    case Operator::Divide: return binary(Op::FpDiv);
    case Operator::Equal: return binary(Op::FpEq);
    case Operator::Less: return binary(Op::FpLt);
    case Operator::LessEqual: return binary(Op::FpLe);
    case Operator::Abs: return unary(Op::FpAbs);
    case Operator::Sqrt: return unary(Op::FpSqrt);
    case Operator::Floor: return unary(Op::FpRound, Rounding::Down);
    case Operator::Ceil: return unary(Op::FpRound, Rounding::Up);
    case Operator::Trunc: return unary(Op::FpRound, Rounding::TowardZero);
    case Operator::Round: return unary(Op::FpRound, Rounding::NearestAway);
    case Operator::Rint: return unary(Op::FpRound);
    case Operator::IsNan: return unary(Op::FpIsNan);
    case Operator::IsInfinite: return unary(Op::FpIsInfinite);
    case Operator::IsNormal: return unary(Op::FpIsNormal);
    case Operator::IsNegative:
      effect_.supported_if(ctx_, ctx_.negate(unary(Op::FpIsNan).term), "the sign of NaN");
      return unary(Op::FpIsNegative);
    default: throw std::invalid_argument("the operator does not apply to floats");
  }
}

Scalar Expressions::sum(Sum op, const Scalar& a, const Scalar& b) {
  if (a.type.kind == TypeKind::Unsigned) return arithmetic_.wrapping(op, a, b);
  effect_.defined_if(ctx_, arithmetic_.fits(op, a, b), "signed overflow", Check::SignedOverflow);
  return arithmetic_.fitting(op, a, b);
}

Scalar Expressions::divide(bool quotient, const Scalar& a, const Scalar& b) {
  const auto is = [&](const Scalar& operand, const Number& constant) {
    return arithmetic_.equal(operand, arithmetic_.constant(a.type, constant));
  };
  effect_.defined_if(ctx_, ctx_.negate(is(b, 0)), "division by zero", Check::DivisionByZero);
  if (a.type.kind == TypeKind::Signed)
    effect_.defined_if(ctx_, ctx_.negate(ctx_.all({is(a, Arithmetic::least(a.type)), is(b, -1)})),
                       "signed overflow", Check::SignedOverflow);
  return quotient ? arithmetic_.quotient(a, b) : arithmetic_.remainder(a, b);
}

Scalar Expressions::shift(bool left, const Scalar& a, const Scalar& amount) {
  effect_.defined_if(ctx_, arithmetic_.within(amount, 0, a.type.bits - 1), "bad shift", Check::Shift);
  if (!left) return arithmetic_.shift_right(a, amount);
  if (a.type.kind == TypeKind::Signed) {
    const Scalar largest =
        arithmetic_.shift_right(arithmetic_.constant(a.type, Arithmetic::greatest(a.type)), amount);
    effect_.defined_if(
        ctx_,
        ctx_.all({arithmetic_.within(a, 0, Arithmetic::greatest(a.type)), arithmetic_.at_most(a, largest)}),
        "bad shift", Check::Shift);
  }
  return arithmetic_.shift_left(a, amount);
}

Scalar Expressions::on_integers(const ir::Expression& expression, const Scalar& a, const Scalar& b) {
  const Number ones = a.type.kind == TypeKind::Signed ? -1 : Arithmetic::greatest(a.type);
  switch (expression.op) {
    case Operator::Negate: return sum(Sum::Subtract, arithmetic_.constant(a.type, 0), a);
    case Operator::Complement:
      return arithmetic_.wrapping(Sum::Subtract, arithmetic_.constant(a.type, ones), a);
    case Operator::Add: return sum(Sum::Add, a, b);
    case Operator::Subtract: return sum(Sum::Subtract, a, b);
    case Operator::Multiply: return sum(Sum::Multiply, a, b);
    case Operator::Divide:
    case Operator::Remainder: return divide(expression.op == Operator::Divide, a, b);
    case Operator::ShiftLeft:
    case Operator::ShiftRight: return shift(expression.op == Operator::ShiftLeft, a, b);
    case Operator::BitAnd: return arithmetic_.bitwise(Op::BvAnd, a, b);
    case Operator::BitOr: return arithmetic_.bitwise(Op::BvOr, a, b);
    case Operator::BitXor: return arithmetic_.bitwise(Op::BvXor, a, b);
    case Operator::Equal: return arithmetic_.truth(arithmetic_.equal(a, b));
    case Operator::Less: return arithmetic_.truth(ctx_.negate(arithmetic_.at_most(b, a)));
    case Operator::LessEqual: return arithmetic_.truth(arithmetic_.at_most(a, b));
    case Operator::Bounded: {
      const Number last = expression.number - 1;
      const Term inside = arithmetic_.within(a, 0, last);
      effect_.defined_if(ctx_, inside, "array index out of bounds", Check::Bounds);
      return inside.is_false() ? a
                               : Scalar{a.type, a.term, std::max<Number>(a.low, 0), std::min(a.high, last)};
    }
    default: throw std::invalid_argument("the operator does not apply to integers");
  }
}

}  // namespace hone::c::detail
