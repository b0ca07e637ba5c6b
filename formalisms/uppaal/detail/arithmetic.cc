#include "hone/formalisms/uppaal/detail/arithmetic.h"

#include <algorithm>
#include <bit>

#include "hone/formalisms/detail/messages.h"

namespace hone::detail::uppaal {
namespace {

constexpr std::uint32_t kWidth = 32;

Integer folded(const Code& code, Term term, const Range& range) {
  return range.low == range.high ? code.constant(range.low) : Integer{term, range};
}

bool is(const Integer& value, std::int64_t constant) { return value.range == Range{constant, constant}; }

std::int64_t magnitude(const Range& range) { return std::max(-range.low, range.high); }

Integer multiply(const Code& code, const Integer& a, const Integer& b) {
  if (is(a, 1) || is(b, 1)) return is(a, 1) ? b : a;
  const auto [low, high] = std::minmax({a.range.low * b.range.low, a.range.low * b.range.high,
                                        a.range.high * b.range.low, a.range.high * b.range.high});
  return folded(code, code.ctx().mul(a.term, b.term), {low, high});
}

Range quotient_range(const Range& a, const Range& b) {
  if (b.low < 0) return {-magnitude(a), magnitude(a)};
  const std::int64_t least = std::max<std::int64_t>(b.low, 1);
  return {std::min(a.low / least, a.low / b.high), std::max(a.high / least, a.high / b.high)};
}

Integer divide(Code& code, Op op, const Token& at, const Integer& a, const Integer& b) {
  Context& ctx = code.ctx();
  const std::string divisor = ctx.is_variable(b.term) && !ctx.name(b.term).starts_with('@')
                                  ? ", as " + in_quotes(ctx.name(b.term)) + " is 0"
                                  : "";
  code.require(is_nonzero(code, b), at, "division by zero" + divisor);
  if (is(b, 0)) return b;
  if (a.is_constant() && b.is_constant())
    return code.constant(op == Op::Mod ? a.range.low % b.range.low : a.range.low / b.range.low);
  // Core's division is Euclidean, which is C's as long as the dividend is not negative.
  const Term mirrored = ctx.make(Op::Neg, {ctx.make(op, {ctx.make(Op::Neg, {a.term}), b.term})});
  const Term term =
      ctx.ite(compare(code, ">=", a, code.constant(0)), ctx.make(op, {a.term, b.term}), mirrored);
  if (op == Op::IntDiv) return folded(code, term, quotient_range(a.range, b.range));
  const std::int64_t most = magnitude(b.range) - 1;
  return folded(
      code, term,
      {std::clamp<std::int64_t>(a.range.low, -most, 0), std::clamp<std::int64_t>(a.range.high, 0, most)});
}

Integer through_bits(const Code& code, Op op, const Integer& a, const Integer& b, const Range& range) {
  Context& ctx = code.ctx();
  const auto bits = [&](const Integer& value) {
    return value.is_constant() ? ctx.bit_vector(kWidth, value.range.low)
                               : ctx.make(Op::IntToBv, {value.term}, {kWidth});
  };
  const Term natural = ctx.make(Op::BvToNat, {ctx.make(op, {bits(a), bits(b)})});
  if (range.low >= 0) return folded(code, natural, range);
  return folded(code,
                ctx.ite(ctx.le(natural, ctx.integer(kWordRange.high)), natural,
                        ctx.sub(natural, ctx.integer(kWordRange.count()))),
                range);
}

Integer bitwise(const Code& code, std::string_view sign, const Integer& a, const Integer& b) {
  if (a.is_constant() && b.is_constant()) {
    const std::int64_t x = a.range.low;
    const std::int64_t y = b.range.low;
    return code.constant(sign == "&" ? x & y : sign == "|" ? x | y : x ^ y);
  }
  const auto largest =
      static_cast<std::uint64_t>(std::max({a.range.high, b.range.high, ~a.range.low, ~b.range.low}));
  const auto size = static_cast<std::int64_t>(std::bit_ceil(largest + 1));
  Range range{std::min(a.range.low, b.range.low) < 0 ? -size : 0, size - 1};
  if (sign != "&") return through_bits(code, sign == "|" ? Op::BvOr : Op::BvXor, a, b, range);
  for (const Range& mask : {a.range, b.range}) {
    if (mask.low >= 0) range = {0, std::min(range.high, mask.high)};
  }
  if (b.is_constant() && b.range.low >= 0 && std::has_single_bit(static_cast<std::uint64_t>(b.range.low) + 1))
    return folded(code, code.ctx().make(Op::Mod, {a.term, code.ctx().integer(b.range.low + 1)}), range);
  return through_bits(code, Op::BvAnd, a, b, range);
}

Integer shift(Code& code, bool left, const Token& at, const Integer& a, const Integer& given) {
  const Integer count = confine(code, given, {0, kWidth - 1}, at, "the count of a shift");
  const auto moved = [&](std::int64_t value, std::int64_t by) { return left ? value << by : value >> by; };
  const auto [low, high] =
      std::minmax({moved(a.range.low, count.range.low), moved(a.range.low, count.range.high),
                   moved(a.range.high, count.range.low), moved(a.range.high, count.range.high)});
  if (low == high) return code.constant(static_cast<std::int32_t>(low));
  if (!kWordRange.contains({low, high})) return through_bits(code, Op::BvShl, a, count, kWordRange);
  if (!count.is_constant()) return through_bits(code, left ? Op::BvShl : Op::BvAshr, a, count, {low, high});
  const Term factor = code.ctx().integer(Number::power_of_two(count.range.low));
  return {code.ctx().make(left ? Op::Mul : Op::IntDiv, {a.term, factor}), {low, high}};
}

Integer power(Code& code, const Token& at, const Integer& base, const Integer& exponent) {
  code.require_defined(compare(code, ">=", exponent, code.constant(0)), at, "a negative exponent");
  // A base other than -1, 0 and 1 overflows within 32 rounds, so past that only the parity counts.
  const Integer parity = bitwise(code, "&", exponent, code.constant(1));
  const Integer rounds = code.snapshot(choose(code, compare(code, "<", exponent, code.constant(kWidth)),
                                              exponent, apply(code, "+", at, code.constant(kWidth), parity)));
  Integer result = code.constant(1);
  for (std::int64_t done = 0; done < std::min<std::int64_t>(rounds.range.high, kWidth + 1); ++done) {
    code.spend(at);
    const Term goes_on = code.ctx().all({compare(code, ">", rounds, code.constant(done)),
                                         result.is_constant() ? kTrue : code.network().no_fault(code.ctx())});
    result = code.snapshot(apply(code, "*", at, result, choose(code, goes_on, base, code.constant(1))));
  }
  return result;
}

/// The range of the result may pass 32 bits.
Integer apply_exactly(Code& code, std::string_view sign, const Token& at, const Integer& a,
                      const Integer& b) {
  Context& ctx = code.ctx();
  const Range& x = a.range;
  const Range& y = b.range;
  if ((sign == "+" || sign == "-") && is(b, 0)) return a;
  if (sign == "+")
    return is(a, 0) ? b : folded(code, ctx.add(a.term, b.term), {x.low + y.low, x.high + y.high});
  if (sign == "-") return folded(code, ctx.sub(a.term, b.term), {x.low - y.high, x.high - y.low});
  if (sign == "*") return multiply(code, a, b);
  if (sign == "/" || sign == "%") return divide(code, sign == "/" ? Op::IntDiv : Op::Mod, at, a, b);
  if (sign == "<<" || sign == ">>") return shift(code, sign == "<<", at, a, b);
  if (sign == "<?")
    return folded(code, ctx.ite(compare(code, "<=", a, b), a.term, b.term),
                  {std::min(x.low, y.low), std::min(x.high, y.high)});
  if (sign == ">?")
    return folded(code, ctx.ite(compare(code, ">=", a, b), a.term, b.term),
                  {std::max(x.low, y.low), std::max(x.high, y.high)});
  if (sign == "**") return power(code, at, a, b);
  return bitwise(code, sign, a, b);
}

}  // namespace

Integer apply(Code& code, std::string_view sign, const Token& at, const Integer& a, const Integer& b) {
  return confine(code, apply_exactly(code, sign, at, a, b), kWordRange, at, "the result of an operation");
}

Term compare(Context& ctx, std::string_view sign, Term a, Term b) {
  if (sign == "==") return ctx.eq(a, b);
  if (sign == "!=") return ctx.negate(ctx.eq(a, b));
  if (sign[0] == '>') std::swap(a, b);
  return sign.size() == 1 ? ctx.lt(a, b) : ctx.le(a, b);
}

Term compare(const Code& code, std::string_view sign, const Integer& a, const Integer& b) {
  const Range gap{a.range.low - b.range.high, a.range.high - b.range.low};
  const bool if_below = sign[0] == '<' || sign == "!=";
  const bool if_above = sign[0] == '>' || sign == "!=";
  const bool if_equal = sign.size() == 2 && sign != "!=";
  const auto can_be = [&](bool outcome) {
    return (gap.low < 0 && if_below == outcome) || (gap.high > 0 && if_above == outcome) ||
           (gap.contains({0, 0}) && if_equal == outcome);
  };
  return can_be(true) && can_be(false) ? compare(code.ctx(), sign, a.term, b.term)
                                       : Term::truth(can_be(true));
}

Term is_nonzero(const Code& code, const Integer& value) {
  Context& ctx = code.ctx();
  if (value.range != kBoolRange) return compare(code, "!=", value, code.constant(0));
  if (ctx.op(value.term) == Op::Ite && as_integer(code, ctx.argument(value.term, 0)).term == value.term)
    return ctx.argument(value.term, 0);
  return ctx.eq(value.term, ctx.integer(1));
}

Integer as_integer(const Code& code, Term formula) {
  return choose(code, formula, code.constant(1), code.constant(0));
}

Integer choose(const Code& code, Term condition, const Integer& then, const Integer& otherwise) {
  if (code.ctx().is_constant(condition)) return condition.is_true() ? then : otherwise;
  return folded(
      code, code.ctx().ite(condition, then.term, otherwise.term),
      {std::min(then.range.low, otherwise.range.low), std::max(then.range.high, otherwise.range.high)});
}

Integer confine(Code& code, const Integer& value, const Range& range, const Token& at,
                std::string_view subject) {
  if (range.count() == 0) throw at.error("the range " + range.to_string() + " is empty");
  if (range.contains(value.range)) return value;
  code.require(code.ctx().all({compare(code, ">=", value, code.constant(range.low)),
                               compare(code, "<=", value, code.constant(range.high))}),
               at, std::string(subject) + " is outside its range " + range.to_string());
  return folded(code, value.term,
                {std::clamp(value.range.low, range.low, range.high),
                 std::clamp(value.range.high, range.low, range.high)});
}

}  // namespace hone::detail::uppaal
