// Rounding is monotone, so the machine's own arithmetic on the bounds gives exact bounds. For 32 bits it is
// done in 64 and rounded again, which is known not to change the result of + - * / or of a square root.

#include "hone/solver/range.h"

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cfloat>
#include <cmath>

namespace hone {
namespace {

static_assert(std::numeric_limits<double>::is_iec559 && FLT_EVAL_METHOD == 0);

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr Range kAnyFloat{-kInfinity, kInfinity, true};
/// Integers of up to so many bits are exact in a double, and so are their neighbours.
constexpr std::uint32_t kExactBits = 52;

Range truth_range(bool can_hold, bool can_fail) { return {can_fail ? 0.0 : 1.0, can_hold ? 1.0 : 0.0}; }

bool is_unbounded(const Range& range) { return std::isinf(range.low) || std::isinf(range.high); }

Range opposite(const Range& range) { return {-range.high, -range.low, range.nan}; }

Range magnitude(const Range& range) {
  return range.join(opposite(range)).meet({std::max({0.0, range.low, -range.high}), kInfinity, true});
}

/// For an operation that is monotone in each argument while the other is fixed.
Range at_corners(const Range& a, const Range& b, auto operation) {
  Range result{.nan = a.nan || b.nan};
  if (!a.has_numbers() || !b.has_numbers()) return result;
  for (const double x : {a.low, a.high}) {
    for (const double y : {b.low, b.high}) {
      const double corner = operation(x, y);
      if (std::isnan(corner)) return kAnyFloat;
      result = result.join(Range::point(corner));
    }
  }
  return result;
}

Range product_range(const Range& a, const Range& b) {
  if ((a.contains(0) && is_unbounded(b)) || (b.contains(0) && is_unbounded(a))) return kAnyFloat;
  return at_corners(a, b, std::multiplies());
}

Range order_range(const Range& a, const Range& b, bool is_strict) {
  if (!a.has_numbers() || !b.has_numbers()) return Range::point(0);
  return is_strict ? truth_range(a.low < b.high, a.nan || b.nan || a.high >= b.low)
                   : truth_range(a.low <= b.high, a.nan || b.nan || a.high > b.low);
}

/// Before rounding.
Range float_range(const Context& ctx, Term term, std::span<const Range> in) {
  const Range& a = in[0];
  if (ctx.indices(term).rounding != Rounding::NearestEven) return kAnyFloat;
  switch (ctx.op(term)) {
    case Op::FpNeg: return opposite(a);
    case Op::FpAbs: return magnitude(a);
    case Op::FpAdd: return at_corners(a, in[1], std::plus());
    case Op::FpSub: return at_corners(a, in[1], std::minus());
    case Op::FpMul:
      return ctx.argument(term, 0) == ctx.argument(term, 1) ? product_range(magnitude(a), magnitude(a))
                                                            : product_range(a, in[1]);
    case Op::FpDiv: return in[1].contains(0) ? kAnyFloat : at_corners(a, in[1], std::divides());
    case Op::FpSqrt:
      return a.has_numbers() && a.low >= 0 ? Range{std::sqrt(a.low), std::sqrt(a.high), a.nan} : kAnyFloat;
    case Op::FpToFp:
    case Op::FpFromSigned: return a;
    case Op::FpFromUnsigned: return a.low >= 0 ? a : Range{0, kInfinity};
    default: return kAnyFloat;
  }
}

/// Before wrapping around.
Range word_range(const Context& ctx, Term term, std::span<const Range> in) {
  const Range& a = in[0];
  switch (ctx.op(term)) {
    case Op::BvNeg: return opposite(a);
    case Op::BvAdd: return in.size() == 2 ? at_corners(a, in[1], std::plus()) : kAnyFloat;
    case Op::BvSub: return at_corners(a, in[1], std::minus());
    case Op::BvMul: return in.size() == 2 ? product_range(a, in[1]) : kAnyFloat;
    case Op::SignExtend: return a;
    case Op::ZeroExtend: return a.low >= 0 ? a : kAnyFloat;
    case Op::Extract: return ctx.indices(term).second == 0 ? a : kAnyFloat;
    case Op::FpToSigned:
      return ctx.indices(term).rounding == Rounding::TowardZero
                 ? Range{std::trunc(a.low), std::trunc(a.high), a.nan}
                 : kAnyFloat;
    default: return kAnyFloat;
  }
}

/// Gives up the bounds of whole numbers that may have been rounded.
Range outwards(const Range& range) {
  constexpr auto limit = static_cast<double>(std::uint64_t{1} << kExactBits);
  return {range.low < -limit ? -kInfinity : std::min(range.low, limit),
          range.high > limit ? kInfinity : std::max(range.high, -limit)};
}

/// By a constant only.
Range division_range(Op op, const Range& dividend, const Range& divisor) {
  if (!divisor.is_point() || divisor.low == 0) return {-kInfinity, kInfinity};
  if (divisor.low < 0) {
    const Range by_opposite = division_range(op, dividend, opposite(divisor));
    return op == Op::IntDiv ? opposite(by_opposite) : by_opposite;
  }
  const auto quotient = [&](double bound) {
    if (std::isinf(bound)) return bound;
    const auto whole = static_cast<std::int64_t>(bound);
    const auto by = static_cast<std::int64_t>(divisor.low);
    const std::int64_t below = (whole / by) - (whole % by < 0 ? 1 : 0);
    return static_cast<double>(below);
  };
  const Range quotients{quotient(dividend.low), quotient(dividend.high)};
  if (op == Op::IntDiv) return quotients;
  if (!quotients.is_point()) return {0, divisor.low - 1};
  return {dividend.low - (quotients.low * divisor.low), dividend.high - (quotients.low * divisor.low)};
}

Range integer_range(Op op, std::span<const Range> in) {
  const auto times = [](double a, double b) { return a == 0 || b == 0 ? 0 : a * b; };
  Range result = in[0];
  switch (op) {
    case Op::Neg: return opposite(result);
    case Op::Sub: return outwards({result.low - in[1].high, result.high - in[1].low});
    case Op::Add:
      for (const Range& next : in.subspan(1))
        result = outwards({result.low + next.low, result.high + next.high});
      return result;
    case Op::Mul:
      for (const Range& next : in.subspan(1)) result = outwards(at_corners(result, next, times));
      return result;
    case Op::IntDiv:
    case Op::Mod: return division_range(op, outwards(result), outwards(in[1]));
    default: return {-kInfinity, kInfinity};
  }
}

Range identity_range(Sort sort, const Range& a, const Range& b) {
  const bool is_one_value = a.is_point() && a == b && (!sort.is_float() || a.low != 0);
  return truth_range(!a.meet(b).is_empty(), !is_one_value);
}

Range formula_range(const Context& ctx, Term term, std::span<const Range> in) {
  const Range& a = in[0];
  const auto can_hold = [](const Range& part) { return part.high == 1; };
  const auto can_fail = [](const Range& part) { return part.low == 0; };
  switch (const Op op = ctx.op(term)) {
    case Op::Not: return truth_range(can_fail(a), can_hold(a));
    case Op::And: return truth_range(std::ranges::all_of(in, can_hold), std::ranges::any_of(in, can_fail));
    case Op::Or: return truth_range(std::ranges::any_of(in, can_hold), std::ranges::all_of(in, can_fail));
    case Op::Xor: return truth_range(!a.is_point() || a != in[1], a.meet(in[1]).has_numbers());
    case Op::Eq: return identity_range(ctx.sort(ctx.argument(term, 0)), a, in[1]);
    case Op::FpEq:
      if (ctx.argument(term, 0) == ctx.argument(term, 1)) return truth_range(a.has_numbers(), a.nan);
      return truth_range(a.meet(in[1]).has_numbers(), !a.is_point() || a != in[1]);
    case Op::Le:
    case Op::FpLe:
    case Op::BvSle: return order_range(a, in[1], false);
    case Op::Lt:
    case Op::FpLt:
    case Op::BvSlt: return order_range(a, in[1], true);
    case Op::BvUle:
    case Op::BvUlt:
      return a.low >= 0 && in[1].low >= 0 ? order_range(a, in[1], op == Op::BvUlt) : Range{0, 1};
    case Op::FpIsNan: return truth_range(a.nan, a.has_numbers());
    case Op::FpIsZero: return truth_range(a.contains(0), a != Range::point(0));
    case Op::FpIsInfinite:
      return truth_range(a.has_numbers() && is_unbounded(a), !a.is_point() || !is_unbounded(a));
    case Op::FpIsNegative: return truth_range(a.low <= 0, a.nan || a.high >= 0);
    default: return {0, 1};
  }
}

}  // namespace

bool Range::suits(Sort sort) {
  return sort.is_bool() || sort.is_int() || sort.is_bit_vector() ||
         (sort.is_float() && (sort == Sort::floating(8, 24) || sort == Sort::floating(11, 53)));
}

Range Range::all(Sort sort) {
  if (sort.is_bool()) return {0, 1};
  if (sort.is_int()) return {-kInfinity, kInfinity};
  if (!sort.is_bit_vector()) return kAnyFloat;
  if (sort.width() > kExactBits) return {-kInfinity, kInfinity};
  const auto half = static_cast<double>(std::uint64_t{1} << (sort.width() - 1));
  return {-half, half - 1};
}

Range Range::of(Sort sort, const Value& value) {
  Number number = value.number();
  if (sort.width() > 0 && number.bit_length() == sort.width()) number -= Number::power_of_two(sort.width());
  if (!sort.is_float()) {
    const bool is_exact = number.bit_length() <= kExactBits;
    return outwards(
        point(is_exact ? static_cast<double>(number.to_int64().value()) : number.sign() * kInfinity));
  }
  const std::int64_t bits = number.to_int64().value();
  const double read = sort.width() == 64 ? std::bit_cast<double>(bits)
                                         : std::bit_cast<float>(static_cast<std::int32_t>(bits));
  return std::isnan(read) ? Range{.nan = true} : point(read);
}

bool machine_rounds_as_usual() {
  const volatile double least = std::numeric_limits<double>::denorm_min();
  return std::fegetround() == FE_TONEAREST && least + least > 0;
}

double rounded_to(Sort sort, double number) {
  if (!sort.is_float()) return std::floor(number);
  if (sort.width() == 64) return number;
  // GCC 12 drops the conversion to float and back when it does two of them as a vector.
  const volatile auto narrowed = static_cast<float>(number);
  return narrowed;
}

double next_in(Sort sort, double value, bool upwards) {
  if (!sort.is_float()) return upwards ? value + 1 : value - 1;
  const double end = upwards ? kInfinity : -kInfinity;
  return sort.width() == 64 ? std::nextafter(value, end)
                            : std::nextafter(static_cast<float>(value), static_cast<float>(end));
}

Value value_of_number(Sort sort, double number) {
  if (sort.is_bool() || sort.is_int()) return static_cast<std::int64_t>(number);
  const auto bits = [&]() -> std::int64_t {
    if (!sort.is_float()) return static_cast<std::int64_t>(number);
    return sort.width() == 64 ? std::bit_cast<std::int64_t>(number)
                              : std::bit_cast<std::int32_t>(static_cast<float>(number));
  };
  return Number(bits()).mod(Number::power_of_two(sort.width()));
}

Term is_within(Context& ctx, Term term, const Range& range) {
  const Sort sort = ctx.sort(term);
  if (range == Range::all(sort)) return kTrue;
  if (sort.is_bool()) return range.low == 1 ? term : ctx.negate(term);
  const auto constant = [&](double bound) { return ctx.constant(sort, value_of_number(sort, bound)); };
  if (range.is_point() && !sort.is_float()) return ctx.eq(term, constant(range.low));
  const Op order = sort.is_float() ? Op::FpLe : sort.is_int() ? Op::Le : Op::BvSle;
  const auto is_bound = [&](double bound) { return sort.is_float() || std::isfinite(bound); };
  const Term between =
      ctx.all({is_bound(range.low) ? ctx.make(order, {constant(range.low), term}) : kTrue,
               is_bound(range.high) ? ctx.make(order, {term, constant(range.high)}) : kTrue});
  return range.nan ? ctx.any({ctx.make(Op::FpIsNan, {term}), between}) : between;
}

Range range_of(const Context& ctx, Term term, std::span<const Range> arguments) {
  const Sort sort = ctx.sort(term);
  if (ctx.op(term) == Op::Ite)
    return arguments[0].is_point() ? arguments[arguments[0].low == 1 ? 1 : 2]
                                   : arguments[1].join(arguments[2]);
  if (sort.is_bool()) return formula_range(ctx, term, arguments);
  if (sort.is_int()) return integer_range(ctx.op(term), arguments);
  if (sort.is_float()) {
    const Range exact = float_range(ctx, term, arguments);
    return {rounded_to(sort, exact.low), rounded_to(sort, exact.high), exact.nan};
  }
  const Range exact = word_range(ctx, term, arguments);
  const Range room = Range::all(Sort::bit_vector(std::min(sort.width(), kExactBits)));
  return room.includes(exact) ? exact : Range::all(sort);
}

}  // namespace hone
