#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "hone/core/floating.h"
#include "hone/core/sort.h"
#include "hone/core/value.h"

namespace hone {

/// Every operator is total and means what it does in SMT-LIB. Where SMT-LIB leaves a result open:
/// `IntDiv` and `RealDiv` by zero give 0; `Mod` by zero gives the dividend; `FpMin` and `FpMax` put
/// -0 below +0; `FpToSigned` and `FpToUnsigned` give 0 when the rounded value does not fit.
/// `Field` of another constructor gives `Value::zero`. Its indices are the constructor and the field; that of
/// `Construct` and `Is` is the constructor, and that of `Measure` is a `Measure`.
/// `Eq` is identity, on floats too; `FpEq` is the IEEE comparison.
enum class Op : std::uint8_t {
  // clang-format off
  Constant, Variable, Bound,
  Not, And, Or, Xor, Ite, Eq, Forall, Exists,
  Add, Sub, Neg, Mul, IntDiv, Mod, RealDiv, Le, Lt, ToReal, ToInt,
  BvNot, BvNeg, BvAnd, BvOr, BvXor, BvAdd, BvSub, BvMul, BvUdiv, BvUrem, BvSdiv, BvSrem, BvSmod,
  BvShl, BvLshr, BvAshr, BvUle, BvUlt, BvSle, BvSlt,
  Concat, Extract, ZeroExtend, SignExtend, BvToNat, IntToBv,
  FpAbs, FpNeg, FpAdd, FpSub, FpMul, FpDiv, FpFma, FpSqrt, FpRem, FpRound, FpMin, FpMax,
  FpEq, FpLe, FpLt, FpIsNan, FpIsInfinite, FpIsZero, FpIsNegative, FpIsNormal, FpIsSubnormal,
  FpToFp, FpFromSigned, FpFromUnsigned, FpFromBits, FpToSigned, FpToUnsigned,
  Select, Store, ConstArray,
  Construct, Field, Is, Measure,
  // clang-format on
};

/// The numerals of an indexed operator, in SMT-LIB's order, and a float operator's rounding mode.
struct Indices {
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  Rounding rounding = Rounding::NearestEven;

  bool operator==(const Indices&) const = default;
};

/// An operator's arguments as the evaluator sees them.
struct Operands {
  std::span<const Value> values;
  Sort argument;  ///< The sort of the first.
  Sort result;
  Indices indices;
};

/// One row of the table that drives typing, printing, parsing and evaluation.
struct OperatorInfo {
  /// Marks an operator that takes two or more arguments.
  static constexpr std::uint8_t kMany = 255;

  Op op;
  std::string_view name;  ///< In SMT-LIB. Several operators share `-` and `to_fp`.
  std::uint8_t arity;
  /// The result sort, or nothing if the arguments do not fit. Null for leaves, `ConstArray` and `Construct`.
  std::optional<Sort> (*type)(std::span<const Sort> arguments, Indices indices);
  /// Null for leaves and quantifiers.
  Value (*evaluate)(const Operands& operands);
  std::uint8_t index_count = 0;
  bool rounds = false;
};

std::span<const OperatorInfo> operators();
inline const OperatorInfo& info(Op op) { return operators()[static_cast<std::size_t>(op)]; }

/// `RNE`, `RNA`, `RTP`, `RTN` or `RTZ`.
std::string_view rounding_name(Rounding rounding);
std::optional<Rounding> parse_rounding(std::string_view name);

}  // namespace hone
