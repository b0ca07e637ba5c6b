#include "hone/core/operators.h"

#include <algorithm>
#include <array>

#include "hone/core/detail/typing.h"

namespace hone {
namespace {

using In = const Operands&;

const Number& num(In in, std::size_t i) { return in.values[i].number(); }
Float flt(In in, std::size_t i) { return {in.argument, num(in, i)}; }
Rounding mode(In in) { return in.indices.rounding; }
Value truth(bool holds) { return Value::boolean(holds); }
Value exactly(Number number) { return number; }
Value bits(const Float& value) { return value.bits(); }
Value wrap(In in, const Number& number) { return number.mod(Number::power_of_two(in.result.width())); }

Number signed_num(In in, std::size_t i) {
  const Number size = Number::power_of_two(in.argument.width());
  return num(in, i) * 2 >= size ? num(in, i) - size : num(in, i);
}

/// Two to the shift amount; shifting by the width already clears every bit.
Number shift_factor(In in) {
  return Number::power_of_two(std::min(num(in, 1), Number(in.argument.width())).to_int64().value_or(0));
}

Value sum(In in) {
  Number total;
  for (const Value& value : in.values) total += value.number();
  return total;
}

Value product(In in) {
  Number total = 1;
  for (const Value& value : in.values) total *= value.number();
  return total;
}

Value signed_quotient(In in) {
  const Number a = signed_num(in, 0);
  const Number b = signed_num(in, 1);
  const Number magnitude = b == 0 ? -1 : a.abs().div(b.abs());
  return wrap(in, (a < 0) != (b < 0) ? -magnitude : magnitude);
}

Value signed_remainder(In in) {
  const Number a = signed_num(in, 0);
  return num(in, 1) == 0 ? in.values[0] : wrap(in, a.abs().mod(signed_num(in, 1)) * a.sign());
}

Value signed_modulo(In in) {
  const Number a = signed_num(in, 0);
  const Number b = signed_num(in, 1);
  return b == 0 ? in.values[0] : wrap(in, a - (b * (a / b).floor()));
}

Value float_to_bits(In in, const Number& lowest) {
  const auto whole = flt(in, 0).to_integer(mode(in));
  const bool fits = whole && *whole >= lowest && *whole < lowest + Number::power_of_two(in.result.width());
  return fits ? wrap(in, *whole) : 0;
}

namespace rule = detail::typing;
constexpr auto kLogic = rule::closed<&Sort::is_bool>;
constexpr auto kArithmetic = rule::closed<&Sort::is_numeric>;
constexpr auto kIntegers = rule::closed<&Sort::is_int>;
constexpr auto kOrder = rule::yields<&Sort::is_numeric>;
constexpr auto kBits = rule::closed<&Sort::is_bit_vector>;
constexpr auto kBitOrder = rule::yields<&Sort::is_bit_vector>;
constexpr auto kFloats = rule::closed<&Sort::is_float>;
constexpr auto kFloatTest = rule::yields<&Sort::is_float>;
constexpr auto kMany = OperatorInfo::kMany;

constexpr auto kOperators = std::to_array<OperatorInfo>({
    {Op::Constant, "", 0, nullptr, nullptr},
    {Op::Variable, "", 0, nullptr, nullptr},
    {Op::Bound, "", 0, nullptr, nullptr},

    {Op::Not, "not", 1, kLogic, [](In in) { return truth(!in.values[0].is_true()); }},
    {Op::And, "and", kMany, kLogic, [](In in) { return truth(std::ranges::all_of(in.values, &Value::is_true)); }},
    {Op::Or, "or", kMany, kLogic, [](In in) { return truth(std::ranges::any_of(in.values, &Value::is_true)); }},
    {Op::Xor, "xor", 2, kLogic, [](In in) { return truth(in.values[0] != in.values[1]); }},
    {Op::Ite, "ite", 3, rule::conditional, [](In in) { return in.values[in.values[0].is_true() ? 1 : 2]; }},
    {Op::Eq, "=", 2, rule::equality, [](In in) { return truth(in.values[0] == in.values[1]); }},
    {Op::Forall, "forall", kMany, rule::quantifier, nullptr},
    {Op::Exists, "exists", kMany, rule::quantifier, nullptr},

    {Op::Add, "+", kMany, kArithmetic, sum},
    {Op::Sub, "-", 2, kArithmetic, [](In in) { return exactly(num(in, 0) - num(in, 1)); }},
    {Op::Neg, "-", 1, kArithmetic, [](In in) { return exactly(-num(in, 0)); }},
    {Op::Mul, "*", kMany, kArithmetic, product},
    {Op::IntDiv, "div", 2, kIntegers, [](In in) { return exactly(num(in, 1) == 0 ? 0 : num(in, 0).div(num(in, 1))); }},
    {Op::Mod, "mod", 2, kIntegers, [](In in) { return exactly(num(in, 1) == 0 ? num(in, 0) : num(in, 0).mod(num(in, 1))); }},
    {Op::RealDiv, "/", 2, rule::closed<&Sort::is_real>, [](In in) { return exactly(num(in, 1) == 0 ? 0 : num(in, 0) / num(in, 1)); }},
    {Op::Le, "<=", 2, kOrder, [](In in) { return truth(num(in, 0) <= num(in, 1)); }},
    {Op::Lt, "<", 2, kOrder, [](In in) { return truth(num(in, 0) < num(in, 1)); }},
    {Op::ToReal, "to_real", 1, rule::yields<&Sort::is_int, Sort::real>, [](In in) { return in.values[0]; }},
    {Op::ToInt, "to_int", 1, rule::yields<&Sort::is_real, Sort::integer>, [](In in) { return exactly(num(in, 0).floor()); }},

    {Op::BvNot, "bvnot", 1, kBits, [](In in) { return wrap(in, -num(in, 0) - 1); }},
    {Op::BvNeg, "bvneg", 1, kBits, [](In in) { return wrap(in, -num(in, 0)); }},
    {Op::BvAnd, "bvand", 2, kBits, [](In in) { return exactly(num(in, 0).bit_and(num(in, 1))); }},
    {Op::BvOr, "bvor", 2, kBits, [](In in) { return exactly(num(in, 0).bit_or(num(in, 1))); }},
    {Op::BvXor, "bvxor", 2, kBits, [](In in) { return exactly(num(in, 0).bit_xor(num(in, 1))); }},
    {Op::BvAdd, "bvadd", 2, kBits, [](In in) { return wrap(in, num(in, 0) + num(in, 1)); }},
    {Op::BvSub, "bvsub", 2, kBits, [](In in) { return wrap(in, num(in, 0) - num(in, 1)); }},
    {Op::BvMul, "bvmul", 2, kBits, [](In in) { return wrap(in, num(in, 0) * num(in, 1)); }},
    {Op::BvUdiv, "bvudiv", 2, kBits, [](In in) { return wrap(in, num(in, 1) == 0 ? -1 : num(in, 0).div(num(in, 1))); }},
    {Op::BvUrem, "bvurem", 2, kBits, [](In in) { return exactly(num(in, 1) == 0 ? num(in, 0) : num(in, 0).mod(num(in, 1))); }},
    {Op::BvSdiv, "bvsdiv", 2, kBits, signed_quotient},
    {Op::BvSrem, "bvsrem", 2, kBits, signed_remainder},
    {Op::BvSmod, "bvsmod", 2, kBits, signed_modulo},
    {Op::BvShl, "bvshl", 2, kBits, [](In in) { return wrap(in, num(in, 0) * shift_factor(in)); }},
    {Op::BvLshr, "bvlshr", 2, kBits, [](In in) { return wrap(in, num(in, 0).div(shift_factor(in))); }},
    {Op::BvAshr, "bvashr", 2, kBits, [](In in) { return wrap(in, signed_num(in, 0).div(shift_factor(in))); }},
    {Op::BvUle, "bvule", 2, kBitOrder, [](In in) { return truth(num(in, 0) <= num(in, 1)); }},
    {Op::BvUlt, "bvult", 2, kBitOrder, [](In in) { return truth(num(in, 0) < num(in, 1)); }},
    {Op::BvSle, "bvsle", 2, kBitOrder, [](In in) { return truth(signed_num(in, 0) <= signed_num(in, 1)); }},
    {Op::BvSlt, "bvslt", 2, kBitOrder, [](In in) { return truth(signed_num(in, 0) < signed_num(in, 1)); }},
    {Op::Concat, "concat", 2, rule::concat, [](In in) {
       return exactly((num(in, 0) * Number::power_of_two(in.result.width() - in.argument.width())) + num(in, 1));
     }},
    {Op::Extract, "extract", 1, rule::extract, [](In in) { return wrap(in, num(in, 0).div(Number::power_of_two(in.indices.second))); }, 2},
    {Op::ZeroExtend, "zero_extend", 1, rule::extend, [](In in) { return in.values[0]; }, 1},
    {Op::SignExtend, "sign_extend", 1, rule::extend, [](In in) { return wrap(in, signed_num(in, 0)); }, 1},
    {Op::BvToNat, "bv2nat", 1, rule::yields<&Sort::is_bit_vector, Sort::integer>, [](In in) { return in.values[0]; }},
    {Op::IntToBv, "int2bv", 1, rule::to_bit_vector<&Sort::is_int>, [](In in) { return wrap(in, num(in, 0)); }, 1},

    {Op::FpAbs, "fp.abs", 1, kFloats, [](In in) { return bits(flt(in, 0).abs()); }},
    {Op::FpNeg, "fp.neg", 1, kFloats, [](In in) { return bits(flt(in, 0).negated()); }},
    {Op::FpAdd, "fp.add", 2, kFloats, [](In in) { return bits(flt(in, 0).add(flt(in, 1), mode(in))); }, 0, true},
    {Op::FpSub, "fp.sub", 2, kFloats, [](In in) { return bits(flt(in, 0).add(flt(in, 1).negated(), mode(in))); }, 0, true},
    {Op::FpMul, "fp.mul", 2, kFloats, [](In in) { return bits(flt(in, 0).multiply(flt(in, 1), mode(in))); }, 0, true},
    {Op::FpDiv, "fp.div", 2, kFloats, [](In in) { return bits(flt(in, 0).divide(flt(in, 1), mode(in))); }, 0, true},
    {Op::FpFma, "fp.fma", 3, kFloats, [](In in) { return bits(flt(in, 0).multiply_add(flt(in, 1), flt(in, 2), mode(in))); }, 0, true},
    {Op::FpSqrt, "fp.sqrt", 1, kFloats, [](In in) { return bits(flt(in, 0).sqrt(mode(in))); }, 0, true},
    {Op::FpRem, "fp.rem", 2, kFloats, [](In in) { return bits(flt(in, 0).remainder(flt(in, 1))); }},
    {Op::FpRound, "fp.roundToIntegral", 1, kFloats, [](In in) { return bits(flt(in, 0).round_to_integral(mode(in))); }, 0, true},
    {Op::FpMin, "fp.min", 2, kFloats, [](In in) { return bits(flt(in, 0).min(flt(in, 1))); }},
    {Op::FpMax, "fp.max", 2, kFloats, [](In in) { return bits(flt(in, 0).max(flt(in, 1))); }},
    {Op::FpEq, "fp.eq", 2, kFloatTest, [](In in) { return truth(flt(in, 0).compare(flt(in, 1)) == 0); }},
    {Op::FpLe, "fp.leq", 2, kFloatTest, [](In in) { return truth(flt(in, 0).compare(flt(in, 1)) <= 0); }},
    {Op::FpLt, "fp.lt", 2, kFloatTest, [](In in) { return truth(flt(in, 0).compare(flt(in, 1)) < 0); }},
    {Op::FpIsNan, "fp.isNaN", 1, kFloatTest, [](In in) { return truth(flt(in, 0).is_nan()); }},
    {Op::FpIsInfinite, "fp.isInfinite", 1, kFloatTest, [](In in) { return truth(flt(in, 0).is_infinite()); }},
    {Op::FpIsZero, "fp.isZero", 1, kFloatTest, [](In in) { return truth(flt(in, 0).is_zero()); }},
    {Op::FpIsNegative, "fp.isNegative", 1, kFloatTest, [](In in) { return truth(flt(in, 0).is_negative()); }},
    {Op::FpIsNormal, "fp.isNormal", 1, kFloatTest, [](In in) { return truth(flt(in, 0).is_normal()); }},
    {Op::FpIsSubnormal, "fp.isSubnormal", 1, kFloatTest, [](In in) { return truth(flt(in, 0).is_subnormal()); }},
    {Op::FpToFp, "to_fp", 1, rule::to_float<&Sort::is_float>, [](In in) { return bits(flt(in, 0).convert(in.result, mode(in))); }, 2, true},
    {Op::FpFromSigned, "to_fp", 1, rule::to_float<&Sort::is_bit_vector>, [](In in) { return bits(Float::round(in.result, signed_num(in, 0), mode(in))); }, 2, true},
    {Op::FpFromUnsigned, "to_fp_unsigned", 1, rule::to_float<&Sort::is_bit_vector>, [](In in) { return bits(Float::round(in.result, num(in, 0), mode(in))); }, 2, true},
    {Op::FpFromBits, "to_fp", 1, rule::reinterpret, [](In in) { return bits(Float(in.result, num(in, 0))); }, 2},
    {Op::FpToSigned, "fp.to_sbv", 1, rule::to_bit_vector<&Sort::is_float>, [](In in) { return float_to_bits(in, -Number::power_of_two(in.result.width() - 1)); }, 1, true},
    {Op::FpToUnsigned, "fp.to_ubv", 1, rule::to_bit_vector<&Sort::is_float>, [](In in) { return float_to_bits(in, 0); }, 1, true},

    {Op::Select, "select", 2, rule::select, [](In in) { return in.values[0].select(in.values[1]); }},
    {Op::Store, "store", 3, rule::store, [](In in) { return in.values[0].store(in.result, in.values[1], in.values[2]); }},
    {Op::ConstArray, "const", 1, nullptr, [](In in) { return Value::filled(in.values[0]); }},

    {Op::Construct, "construct", kMany, nullptr, [](In in) { return Value::constructed(in.indices.first, {in.values.begin(), in.values.end()}); }, 1},
    {Op::Field, "field", 1, rule::field, [](In in) { return in.values[0].constructor() == in.indices.first ? in.values[0].fields()[in.indices.second] : Value::zero(in.result); }, 2},
    {Op::Is, "is", 1, rule::tester, [](In in) { return truth(in.values[0].constructor() == in.indices.first); }, 1},
    {Op::Measure, "measure", 1, rule::measure, [](In in) { return exactly(measure_of(in.argument, in.values[0], static_cast<Measure>(in.indices.first))); }, 1},
});

consteval bool rows_follow_the_enumeration() {
  for (std::size_t i = 0; i < kOperators.size(); ++i) {
    if (kOperators[i].op != static_cast<Op>(i)) return false;
  }
  return kOperators.back().op == Op::Measure;
}
static_assert(rows_follow_the_enumeration());

constexpr std::array<std::string_view, 5> kRoundingNames{"RNE", "RNA", "RTP", "RTN", "RTZ"};

}  // namespace

std::span<const OperatorInfo> operators() { return kOperators; }

std::string_view rounding_name(Rounding rounding) {
  return kRoundingNames[static_cast<std::size_t>(rounding)];
}

std::optional<Rounding> parse_rounding(std::string_view name) {
  const auto* found = std::ranges::find(kRoundingNames, name);
  if (found == kRoundingNames.end()) return std::nullopt;
  return static_cast<Rounding>(found - kRoundingNames.begin());
}

}  // namespace hone
