#include "hone/solver/backends/detail/cvc5/builder.h"

#include <algorithm>
#include <ranges>
#include <stdexcept>
#include <string>
#include <vector>

#include "hone/core/diagnostics.h"

namespace hone::detail::cvc {
namespace {

using cvc5::Kind;

Kind kind_for(Op op) {
  switch (op) {
    case Op::Not: return Kind::NOT;
    case Op::And: return Kind::AND;
    case Op::Or: return Kind::OR;
    case Op::Xor: return Kind::XOR;
    case Op::Ite: return Kind::ITE;
    case Op::Eq: return Kind::EQUAL;
    case Op::Forall: return Kind::FORALL;
    case Op::Exists: return Kind::EXISTS;
    case Op::Add: return Kind::ADD;
    case Op::Sub: return Kind::SUB;
    case Op::Neg: return Kind::NEG;
    case Op::Mul: return Kind::MULT;
    case Op::IntDiv: return Kind::INTS_DIVISION;
    case Op::Mod: return Kind::INTS_MODULUS;
    case Op::RealDiv: return Kind::DIVISION;
    case Op::Le: return Kind::LEQ;
    case Op::Lt: return Kind::LT;
    case Op::ToReal: return Kind::TO_REAL;
    case Op::ToInt: return Kind::TO_INTEGER;
    case Op::BvNot: return Kind::BITVECTOR_NOT;
    case Op::BvNeg: return Kind::BITVECTOR_NEG;
    case Op::BvAnd: return Kind::BITVECTOR_AND;
    case Op::BvOr: return Kind::BITVECTOR_OR;
    case Op::BvXor: return Kind::BITVECTOR_XOR;
    case Op::BvAdd: return Kind::BITVECTOR_ADD;
    case Op::BvSub: return Kind::BITVECTOR_SUB;
    case Op::BvMul: return Kind::BITVECTOR_MULT;
    case Op::BvUdiv: return Kind::BITVECTOR_UDIV;
    case Op::BvUrem: return Kind::BITVECTOR_UREM;
    case Op::BvSdiv: return Kind::BITVECTOR_SDIV;
    case Op::BvSrem: return Kind::BITVECTOR_SREM;
    case Op::BvSmod: return Kind::BITVECTOR_SMOD;
    case Op::BvShl: return Kind::BITVECTOR_SHL;
    case Op::BvLshr: return Kind::BITVECTOR_LSHR;
    case Op::BvAshr: return Kind::BITVECTOR_ASHR;
    case Op::BvUle: return Kind::BITVECTOR_ULE;
    case Op::BvUlt: return Kind::BITVECTOR_ULT;
    case Op::BvSle: return Kind::BITVECTOR_SLE;
    case Op::BvSlt: return Kind::BITVECTOR_SLT;
    case Op::Concat: return Kind::BITVECTOR_CONCAT;
    case Op::Extract: return Kind::BITVECTOR_EXTRACT;
    case Op::ZeroExtend: return Kind::BITVECTOR_ZERO_EXTEND;
    case Op::SignExtend: return Kind::BITVECTOR_SIGN_EXTEND;
    case Op::BvToNat: return Kind::BITVECTOR_TO_NAT;
    case Op::IntToBv: return Kind::INT_TO_BITVECTOR;
    case Op::FpAbs: return Kind::FLOATINGPOINT_ABS;
    case Op::FpNeg: return Kind::FLOATINGPOINT_NEG;
    case Op::FpAdd: return Kind::FLOATINGPOINT_ADD;
    case Op::FpSub: return Kind::FLOATINGPOINT_SUB;
    case Op::FpMul: return Kind::FLOATINGPOINT_MULT;
    case Op::FpDiv: return Kind::FLOATINGPOINT_DIV;
    case Op::FpFma: return Kind::FLOATINGPOINT_FMA;
    case Op::FpSqrt: return Kind::FLOATINGPOINT_SQRT;
    case Op::FpRem: return Kind::FLOATINGPOINT_REM;
    case Op::FpRound: return Kind::FLOATINGPOINT_RTI;
    case Op::FpMin: return Kind::FLOATINGPOINT_MIN;
    case Op::FpMax: return Kind::FLOATINGPOINT_MAX;
    case Op::FpEq: return Kind::FLOATINGPOINT_EQ;
    case Op::FpLe: return Kind::FLOATINGPOINT_LEQ;
    case Op::FpLt: return Kind::FLOATINGPOINT_LT;
    case Op::FpIsNan: return Kind::FLOATINGPOINT_IS_NAN;
    case Op::FpIsInfinite: return Kind::FLOATINGPOINT_IS_INF;
    case Op::FpIsZero: return Kind::FLOATINGPOINT_IS_ZERO;
    case Op::FpIsNegative: return Kind::FLOATINGPOINT_IS_NEG;
    case Op::FpIsNormal: return Kind::FLOATINGPOINT_IS_NORMAL;
    case Op::FpIsSubnormal: return Kind::FLOATINGPOINT_IS_SUBNORMAL;
    case Op::FpToFp: return Kind::FLOATINGPOINT_TO_FP_FROM_FP;
    case Op::FpFromSigned: return Kind::FLOATINGPOINT_TO_FP_FROM_SBV;
    case Op::FpFromUnsigned: return Kind::FLOATINGPOINT_TO_FP_FROM_UBV;
    case Op::FpFromBits: return Kind::FLOATINGPOINT_TO_FP_FROM_IEEE_BV;
    case Op::FpToSigned: return Kind::FLOATINGPOINT_TO_SBV;
    case Op::FpToUnsigned: return Kind::FLOATINGPOINT_TO_UBV;
    case Op::Select: return Kind::SELECT;
    case Op::Store: return Kind::STORE;
    case Op::ConstArray: return Kind::CONST_ARRAY;
    case Op::Construct: return Kind::APPLY_CONSTRUCTOR;
    case Op::Field: return Kind::APPLY_SELECTOR;
    case Op::Is: return Kind::APPLY_TESTER;
    case Op::Measure: throw Unsupported("a measure in cvc5");
    case Op::Constant:
    case Op::Variable:
    case Op::Bound: break;
  }
  throw std::logic_error("a leaf is no application");
}

cvc5::RoundingMode mode_for(Rounding rounding) {
  switch (rounding) {
    case Rounding::NearestEven: return cvc5::RoundingMode::ROUND_NEAREST_TIES_TO_EVEN;
    case Rounding::NearestAway: return cvc5::RoundingMode::ROUND_NEAREST_TIES_TO_AWAY;
    case Rounding::Up: return cvc5::RoundingMode::ROUND_TOWARD_POSITIVE;
    case Rounding::Down: return cvc5::RoundingMode::ROUND_TOWARD_NEGATIVE;
    case Rounding::TowardZero: break;
  }
  return cvc5::RoundingMode::ROUND_TOWARD_ZERO;
}

}  // namespace

cvc5::Sort Builder::sort(Sort sort) {
  switch (sort.kind()) {
    case Sort::Kind::Bool: return factory_.getBooleanSort();
    case Sort::Kind::Int: return factory_.getIntegerSort();
    case Sort::Kind::Real: return factory_.getRealSort();
    case Sort::Kind::BitVector: return factory_.mkBitVectorSort(sort.width());
    case Sort::Kind::Float: return float_format(sort);
    case Sort::Kind::Array: return factory_.mkArraySort(this->sort(sort.index()), this->sort(sort.element()));
    case Sort::Kind::Datatype: return datatype(sort);
    case Sort::Kind::Enum: break;
  }
  return enumeration(sort);
}

cvc5::Sort Builder::float_format(Sort sort) {
  // In other formats cvc5 1.0.3 rounds wrongly or crashes.
  if (sort != Sort::floating(5, 11) && sort != Sort::floating(8, 24) && sort != Sort::floating(11, 53)) {
    throw Unsupported(sort.to_string() + " in cvc5");
  }
  return factory_.mkFloatingPointSort(sort.exponent_bits(), sort.significand_bits());
}

cvc5::Sort Builder::enumeration(Sort sort) {
  if (const auto known = declared_.find(sort); known != declared_.end()) return known->second;
  cvc5::DatatypeDecl declaration = factory_.mkDatatypeDecl("enum" + std::to_string(declared_.size()));
  for (std::size_t i = 0; i < sort.literals().size(); ++i) {
    declaration.addConstructor(factory_.mkDatatypeConstructorDecl(std::to_string(i)));
  }
  return declared_.emplace(sort, factory_.mkDatatypeSort(declaration)).first->second;
}

cvc5::Sort Builder::datatype(Sort sort) {
  if (const auto known = declared_.find(sort); known != declared_.end()) return known->second;
  const std::span<const Sort> family = sort.is_recursive() ? sort.family() : std::span(&sort, 1);
  for (const Sort part : sort.parts()) {
    if (std::ranges::count(family, part) == 0) this->sort(part);
  }
  const auto name_of = [&](Sort member) {
    return "datatype" +
           std::to_string(declared_.size() + (std::ranges::find(family, member) - family.begin()));
  };
  std::vector<cvc5::DatatypeDecl> declarations;
  for (const Sort member : family) {
    cvc5::DatatypeDecl& declaration = declarations.emplace_back(factory_.mkDatatypeDecl(name_of(member)));
    for (const Constructor& constructor : member.constructors()) {
      cvc5::DatatypeConstructorDecl made =
          factory_.mkDatatypeConstructorDecl(std::to_string(declaration.getNumConstructors()));
      for (const auto& [name, held] : constructor.selectors)
        sort.has_in_family(held) ? made.addSelectorUnresolved(name, name_of(held))
                                 : made.addSelector(name, this->sort(held));
      declaration.addConstructor(made);
    }
  }
  const std::vector<cvc5::Sort> made = factory_.mkDatatypeSorts(declarations);
  for (std::size_t i = 0; i < family.size(); ++i) declared_.emplace(family[i], made[i]);
  return declared_.at(sort);
}

cvc5::Term Builder::on_datatype(Op op, std::span<const cvc5::Term> arguments, const cvc5::Sort& result,
                                Indices indices) {
  const cvc5::DatatypeConstructor constructor =
      (op == Op::Construct ? result : arguments[0].getSort()).getDatatype()[indices.first];
  std::vector<cvc5::Term> operands{op == Op::Construct ? constructor.getTerm()
                                   : op == Op::Is      ? constructor.getTesterTerm()
                                                       : constructor[indices.second].getTerm()};
  operands.insert(operands.end(), arguments.begin(), arguments.end());
  return factory_.mkTerm(kind_for(op), operands);
}

cvc5::Term Builder::variable(Term /*variable*/, Sort sort, bool bound) {
  return bound ? factory_.mkVar(this->sort(sort)) : factory_.mkConst(this->sort(sort));
}

cvc5::Term Builder::scalar(Sort sort, const Number& number) {
  const auto small = number.to_int64();
  if (sort.is_float()) float_format(sort);
  if (sort.is_bool()) return factory_.mkBoolean(number != 0);
  if (sort.is_int()) return small ? factory_.mkInteger(*small) : factory_.mkInteger(number.to_string());
  if (sort.is_real()) return factory_.mkReal(number.to_string());
  if (sort.is_enum()) {
    const cvc5::Datatype literals = enumeration(sort).getDatatype();
    return factory_.mkTerm(Kind::APPLY_CONSTRUCTOR,
                           {literals[static_cast<std::size_t>(small.value_or(0))].getTerm()});
  }
  const cvc5::Term bits = factory_.mkBitVector(sort.width(), number.to_string(), 10);
  return sort.is_float() ? factory_.mkFloatingPoint(sort.exponent_bits(), sort.significand_bits(), bits)
                         : bits;
}

cvc5::Term Builder::apply(Op op, std::span<const cvc5::Term> arguments, Sort result, Indices indices) {
  const cvc5::Sort result_sort = sort(result);
  if (op == Op::ConstArray) return factory_.mkConstArray(result_sort, arguments[0]);
  if (op == Op::Construct || op == Op::Field || op == Op::Is)
    return on_datatype(op, arguments, result_sort, indices);
  if (op == Op::Forall || op == Op::Exists) {
    const cvc5::Term binders = factory_.mkTerm(Kind::VARIABLE_LIST, {arguments.begin(), arguments.end() - 1});
    return factory_.mkTerm(kind_for(op), {binders, arguments.back()});
  }
  std::vector<cvc5::Term> operands(arguments.begin(), arguments.end());
  if (info(op).rounds) operands.insert(operands.begin(), factory_.mkRoundingMode(mode_for(indices.rounding)));
  if (info(op).index_count == 0) return factory_.mkTerm(kind_for(op), operands);
  std::vector<std::uint32_t> numerals{indices.first, indices.second};
  numerals.resize(info(op).index_count);
  return factory_.mkTerm(factory_.mkOp(kind_for(op), numerals), operands);
}

Term Builder::avoid_faults(Context& ctx, Term term) {
  const Op op = ctx.op(term);
  // cvc5 1.0.3 crashes on a signed result of one bit, and on a source about as wide as the significand.
  if (op == Op::FpToSigned && ctx.sort(term).width() == 1)
    throw Unsupported("a signed integer of one bit in cvc5");
  if (op != Op::FpFromSigned && op != Op::FpFromUnsigned) return term;
  const Term integer = ctx.argument(term, 0);
  if (ctx.sort(integer).width() >= 64) return term;
  const Term wide = ctx.make(op == Op::FpFromSigned ? Op::SignExtend : Op::ZeroExtend, {integer},
                             {64 - ctx.sort(integer).width()});
  return ctx.with_arguments(term, {&wide, 1});
}

Value read_value(cvc5::Term value, Sort sort) {
  const auto parsed = [](const std::string& digits) {
    const auto number = Number::parse(digits);
    if (!number) throw Unsupported("the value " + digits);
    return *number;
  };
  switch (sort.kind()) {
    case Sort::Kind::Bool: return Value::boolean(value.getBooleanValue());
    case Sort::Kind::Int:
    case Sort::Kind::Real: return value.isInt64Value() ? value.getInt64Value() : parsed(value.getRealValue());
    case Sort::Kind::BitVector: return parsed(value.getBitVectorValue(10));
    case Sort::Kind::Float:
      return Float(sort, parsed(std::get<2>(value.getFloatingPointValue()).getBitVectorValue(10))).bits();
    case Sort::Kind::Enum: return parsed(value[0].getSymbol());
    case Sort::Kind::Datatype: {
      const auto constructor = static_cast<std::uint32_t>(std::stoul(value[0].getSymbol()));
      std::vector<Value> fields;
      for (const Selector& selector : sort.constructors()[constructor].selectors)
        fields.push_back(read_value(value[fields.size() + 1], selector.sort));
      return Value::constructed(constructor, std::move(fields));
    }
    case Sort::Kind::Array: break;
  }
  std::vector<cvc5::Term> stores;
  for (; value.getKind() == Kind::STORE; value = value[0]) stores.push_back(value);
  Value array = Value::filled(read_value(value.getConstArrayBase(), sort.element()));
  for (const cvc5::Term& store : std::views::reverse(stores)) {
    array = array.store(sort, read_value(store[1], sort.index()), read_value(store[2], sort.element()));
  }
  return array;
}

}  // namespace hone::detail::cvc
