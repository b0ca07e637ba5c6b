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
  return effect_.under(condition, [&] { return value(expression); });
}

Scalar Expressions::load(const ir::Expression& load, bool is_checked) {
  return memory_.load(followed(load.operands[0]), load.type,
                      {is_checked, [&] { return memory_.points_to().of(load); }}, effect_);
}

/// The target of a number that is computed from two. The distance between two addresses has none.
Term Expressions::origin(const Scalar& a, const Scalar& b) {
  if (a.target.is_true() || b.target.is_true()) return a.target.is_true() ? b.target : a.target;
  const Scalar none = arithmetic_.number(0);
  return ctx_.ite(arithmetic_.equal(arithmetic_.tag(b.target), none), a.target,
                  ctx_.ite(arithmetic_.equal(arithmetic_.tag(a.target), none), b.target, none.term));
}

Scalar Expressions::value(const ir::Value& expression) {
  const auto& [op, type, operands, number_in_it, digits] = *expression;
  if (op == Operator::Constant) {
    const Number given = Number::parse(digits).value_or(0);
    if (type.kind == TypeKind::Pointer)
      return memory_.addresses().to_pointer(arithmetic_.number(given), {}, effect_);
    return arithmetic_.constant(
        type, type.kind == TypeKind::Float ? Float(arithmetic_.sort(type), given).bits() : given);
  }
  if (op == Operator::Address) return memory_.objects().address(number_in_it);
  if (op == Operator::Load) return load(*expression, false);
  if (op == Operator::Convert) return convert(*expression);
  if (op == Operator::Apply) return apply(*expression);
  if (expression->is_derived_pointer()) return derived(*expression);
  if (operands[0]->type.kind == TypeKind::Pointer) return on_pointers(*expression);
  Scalar a = value(operands[0]);
  switch (op) {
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
  if (a.type.kind == TypeKind::Float) return on_floats(*expression, a, b);
  const Term target = type == ir::kBool ? Term() : origin(a, operands.size() > 1 ? b : Scalar());
  for (Scalar* operand : {&a, &b}) {
    if (operand->type == ir::kBool) *operand = arithmetic_.convert(*operand, {TypeKind::Unsigned, 8});
  }
  const Scalar result = arithmetic_.convert(on_integers(*expression, a, b), type);
  return {type, result.term, result.low, result.high, target};
}

/// For an integer type. A float may lose its fraction.
Term Expressions::keeps_value(const Scalar& from, ir::Type type) {
  if (from.type.kind != TypeKind::Float)
    return arithmetic_.within(from, Arithmetic::least(type), Arithmetic::greatest(type));
  return conversion_fits(ctx_, ctx_.make(type.kind == TypeKind::Signed ? Op::FpToSigned : Op::FpToUnsigned,
                                         {from.term}, {type.bits, 0, Rounding::TowardZero}));
}

Scalar Expressions::apply(const ir::Expression& application) {
  std::vector<Scalar> arguments;
  for (const ir::Value& operand : application.operands) arguments.push_back(value(operand));
  return memory_.uninterpreted().apply(application, arguments, effect_);
}

Scalar Expressions::convert(const ir::Expression& conversion) {
  const ir::Value& operand = conversion.operands[0];
  const ir::Type type = conversion.type;
  Scalar from = value(operand);
  if (from.type.kind == TypeKind::Pointer) {
    if (type == ir::kBool)
      return arithmetic_.truth(ctx_.negate(
          ctx_.all({arithmetic_.is(arithmetic_.tag(from.target), 0), arithmetic_.is(offset_of(from), 0)})));
    from = memory_.addresses().to_number(from, memory_.points_to().of(*operand), effect_);
  }
  if (type.kind == TypeKind::Pointer)
    return memory_.addresses().look_up(from, memory_.points_to().of(*operand), effect_);
  if (conversion.number != 0 && type.kind != TypeKind::Float)
    effect_.defined_if(keeps_value(from, type), ir::Fault::Conversion);
  const Scalar result = convert(from, type);
  if (conversion.number != 0 && type.kind == TypeKind::Float)
    effect_.defined_if(ctx_.implies(arithmetic_.make(Op::FpIsInfinite, {result.term}),
                                    arithmetic_.make(Op::FpIsInfinite, {from.term})),
                       ir::Fault::FloatOverflow);
  return {type, result.term, result.low, result.high,
          type == ir::kBool || type.kind == TypeKind::Float ? Term() : from.target};
}

Scalar Expressions::convert(const Scalar& from, ir::Type type) {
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
  effect_.defined_if(conversion_fits(ctx_, bits), ir::Fault::FloatRange);
  return arithmetic_.from_bits(type, bits);
}

Scalar Expressions::float_arithmetic(Op op, ir::Faults demanded, const Scalar& a, const Scalar& b) {
  const Term result = arithmetic_.make(op, {a.term, b.term});
  for (const auto& [fault, test] :
       {std::pair{ir::Fault::FloatOverflow, Op::FpIsInfinite}, {ir::Fault::NotANumber, Op::FpIsNan}}) {
    if ((demanded & ir::set_of(fault)) == 0) continue;
    const auto is = [&, kind = test](Term term) { return arithmetic_.make(kind, {term}); };
    effect_.defined_if(ctx_.any({is(a.term), is(b.term), ctx_.negate(is(result))}), fault);
  }
  return arithmetic_.any(a.type, result);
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
    case Operator::Add: return float_arithmetic(Op::FpAdd, expression.number, a, b);
    case Operator::Subtract: return float_arithmetic(Op::FpSub, expression.number, a, b);
    case Operator::Multiply: return float_arithmetic(Op::FpMul, expression.number, a, b);
    case Operator::Divide: return float_arithmetic(Op::FpDiv, expression.number, a, b);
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
      effect_.supported_if(ctx_.negate(unary(Op::FpIsNan).term), "the sign of a NaN");
      return unary(Op::FpIsNegative);
    default: throw std::invalid_argument("the operator does not apply to floats");
  }
}

Scalar Expressions::sum(Sum op, ir::Faults demanded, const Scalar& a, const Scalar& b) {
  if (demanded != 0) effect_.defined_if(arithmetic_.fits(op, a, b), ir::Fault::UnsignedOverflow);
  if (a.type.kind == TypeKind::Unsigned) return arithmetic_.wrapping(op, a, b);
  effect_.defined_if(arithmetic_.fits(op, a, b), ir::Fault::Overflow);
  return arithmetic_.fitting(op, a, b);
}

Scalar Expressions::divide(bool quotient, const Scalar& a, const Scalar& b) {
  effect_.defined_if(ctx_.negate(arithmetic_.is(b, 0)), ir::Fault::Division);
  if (a.type.kind == TypeKind::Signed)
    effect_.defined_if(
        ctx_.negate(ctx_.all({arithmetic_.is(a, Arithmetic::least(a.type)), arithmetic_.is(b, -1)})),
        ir::Fault::Overflow);
  return quotient ? arithmetic_.quotient(a, b) : arithmetic_.remainder(a, b);
}

Scalar Expressions::shift(bool left, const Scalar& a, const Scalar& amount) {
  effect_.defined_if(arithmetic_.within(amount, 0, a.type.bits - 1), ir::Fault::Shift);
  if (!left) return arithmetic_.shift_right(a, amount);
  if (a.type.kind == TypeKind::Signed) {
    const Scalar largest =
        arithmetic_.shift_right(arithmetic_.constant(a.type, Arithmetic::greatest(a.type)), amount);
    effect_.defined_if(arithmetic_.at_most(a, largest), ir::Fault::ShiftOverflow);
    const Scalar smallest =
        arithmetic_.shift_right(arithmetic_.constant(a.type, Arithmetic::least(a.type)), amount);
    if (memory_.checks().is_competition())
      effect_.defined_if(arithmetic_.at_most(smallest, a), ir::Fault::ShiftOverflow);
    effect_.defined_if(arithmetic_.within(a, 0, Arithmetic::greatest(a.type)), ir::Fault::Shift);
  }
  return arithmetic_.shift_left(a, amount);
}

Scalar Expressions::on_integers(const ir::Expression& expression, const Scalar& a, const Scalar& b) {
  const Number ones = a.type.kind == TypeKind::Signed ? -1 : Arithmetic::greatest(a.type);
  switch (expression.op) {
    case Operator::Negate: return sum(Sum::Subtract, expression.number, arithmetic_.constant(a.type, 0), a);
    case Operator::Complement:
      return arithmetic_.wrapping(Sum::Subtract, arithmetic_.constant(a.type, ones), a);
    case Operator::Add: return sum(Sum::Add, expression.number, a, b);
    case Operator::Subtract: return sum(Sum::Subtract, expression.number, a, b);
    case Operator::Multiply: return sum(Sum::Multiply, expression.number, a, b);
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
    case Operator::Bounded:
      if (memory_.checks().stops_at(ir::Fault::Index))
        effect_.defined_if(arithmetic_.within(a, 0, expression.number - 1), ir::Fault::Index);
      return a;
    default: throw std::invalid_argument("the operator does not apply to integers");
  }
}

}  // namespace hone::c::detail
