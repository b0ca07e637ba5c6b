// The operations of `Arithmetic` that look at bits. On mathematical integers they are sums, products and
// remainders where one operand is a constant, and a detour through bit-vectors otherwise.

#include <algorithm>

#include "hone/core/linear.h"
#include "hone/formalisms/c/arithmetic.h"

namespace hone::c::detail {
namespace {

ir::Type unsigned_type(std::uint32_t bits) { return {ir::Type::Kind::Unsigned, bits}; }

}  // namespace

Term Arithmetic::to_bits(const Scalar& value) {
  if (bits_) return value.term;
  needs_bits_ = needs_bits_ || !ctx_.is_constant(value.term);
  return make(Op::IntToBv, {value.term}, {value.type.bits});
}

Scalar Arithmetic::from_bits(ir::Type type, Term bits) {
  return bits_ ? any(type, bits) : convert(any(unsigned_type(type.bits), make(Op::BvToNat, {bits})), type);
}

Scalar Arithmetic::by_amount(const Scalar& a, const Scalar& amount,
                             Scalar (Arithmetic::*shift)(const Scalar&, const Scalar&)) {
  needs_bits_ = true;
  Scalar result = a;
  for (std::int64_t by = 1; by < a.type.bits && by <= amount.high; ++by) {
    const Scalar fixed = constant(amount.type, by);
    result = choose(equal(amount, fixed), (this->*shift)(a, fixed), result);
  }
  return result;
}

Scalar Arithmetic::shift_left(const Scalar& a, const Scalar& amount) {
  if (!ctx_.is_constant(amount.term)) {
    return bits_ ? any(a.type, make(Op::BvShl, {a.term, convert(amount, a.type).term}))
                 : by_amount(a, amount, &Arithmetic::shift_left);
  }
  const Number factor =
      Number::power_of_two(std::clamp<Number>(amount.low, 0, a.type.bits).to_int64().value_or(0));
  const Number low = a.low * factor;
  const Number high = a.high * factor;
  if (!bits_) return wrap({a.type, make(Op::Mul, {a.term, ctx_.integer(factor)}), low, high}, a.type);
  const Term term = make(Op::BvShl, {a.term, convert(amount, a.type).term});
  return low >= least(a.type) && high <= greatest(a.type) ? bounded(a.type, term, low, high)
                                                          : any(a.type, term);
}

Scalar Arithmetic::shift_right(const Scalar& a, const Scalar& amount) {
  const bool fixed = ctx_.is_constant(amount.term);
  if (!bits_ && !fixed) return by_amount(a, amount, &Arithmetic::shift_right);
  const Number divisor =
      Number::power_of_two(fixed ? std::clamp<Number>(amount.low, 0, a.type.bits).to_int64().value_or(0) : 0);
  const Term term = bits_ ? make(a.low < 0 ? Op::BvAshr : Op::BvLshr, {a.term, convert(amount, a.type).term})
                          : make(Op::IntDiv, {a.term, ctx_.integer(divisor)});
  return bounded(a.type, term, std::min<Number>(a.low.div(divisor), 0),
                 std::max<Number>(a.high.div(divisor), 0));
}

/// Each run of ones in the mask keeps the difference of two remainders. Those above the width keep the sign.
Scalar Arithmetic::masked(const Scalar& a, const Number& mask) {
  Term sum = mask < 0 ? a.term : ctx_.integer(0);
  for (std::int64_t bit = 1; bit <= mask.bit_length() + 1; ++bit) {
    const Number power = Number::power_of_two(bit);
    const Number below = mask.div(power / 2).mod(2);
    if (below == mask.div(power).mod(2)) continue;
    const Term rest = a.low >= 0 && a.high < power ? a.term : make(Op::Mod, {a.term, ctx_.integer(power)});
    sum = make(below == 1 ? Op::Add : Op::Sub, {sum, rest});
  }
  return mask < 0 ? any(a.type, sum) : bounded(a.type, sum, 0, mask);
}

Scalar Arithmetic::bitwise(Op op, const Scalar& a, const Scalar& b) {
  if (ctx_.is_constant(a.term) && !ctx_.is_constant(b.term)) return bitwise(op, b, a);

  if (a.low >= 0 && b.low >= 0 && a.high <= 1 && b.high <= 1) {
    const Term first = convert(a, ir::kBool).term;
    const Term second = convert(b, ir::kBool).term;
    return convert(
        truth(make(op == Op::BvAnd ? Op::And : (op == Op::BvOr ? Op::Or : Op::Xor), {first, second})),
        a.type);
  }
  Scalar result;
  if (bits_ || !ctx_.is_constant(b.term)) {
    result = from_bits(a.type, make(op, {to_bits(a), to_bits(b)}));
  } else {
    result = masked(a, b.low);
    const Term shared = op == Op::BvXor ? make(Op::Add, {result.term, result.term}) : result.term;
    if (op != Op::BvAnd) result = any(a.type, make(Op::Sub, {make(Op::Add, {a.term, b.term}), shared}));
  }
  if (op == Op::BvAnd && (a.low >= 0 || b.low >= 0))
    return bounded(a.type, result.term, 0,
                   std::min(a.low >= 0 ? a.high : b.high, b.low >= 0 ? b.high : a.high));
  if (a.low < 0 || b.low < 0) return result;
  return bounded(a.type, result.term, 0, Number::power_of_two(std::max(a.high, b.high).bit_length()) - 1);
}

Term Arithmetic::is_multiple(const Scalar& value, std::int64_t power_of_two) {
  return is(bitwise(Op::BvAnd, value, constant(value.type, power_of_two - 1)), 0);
}

std::vector<Scalar> Arithmetic::to_bytes(const Scalar& value) {
  needs_bits_ = needs_bits_ || value.type.bytes() > 1;
  const Scalar whole = convert(value, unsigned_type(8 * value.type.bytes()));
  std::vector<Scalar> bytes;
  for (std::uint32_t i = 0; i < value.type.bytes(); ++i) {
    bytes.push_back(bits_ ? any(kByte, make(Op::Extract, {whole.term}, {(8 * i) + 7, 8 * i}))
                          : convert(shift_right(whole, constant(kAddress, std::int64_t{8} * i)), kByte));
  }
  return bytes;
}

Scalar Arithmetic::from_bytes(ir::Type type, std::span<const Scalar> bytes) {
  Term term = bytes.back().term;
  for (std::size_t i = bytes.size() - 1; i-- > 0;)
    term = bits_ ? make(Op::Concat, {term, bytes[i].term})
                 : make(Op::Add, {make(Op::Mul, {term, ctx_.integer(256)}), bytes[i].term});
  return convert(any(unsigned_type(8 * bytes.size()), term), type);
}

Term Arithmetic::slot(const Scalar& offset, std::int64_t size) {
  if (bits_ || size == 1) return offset.term;
  const LinearSum sum = LinearSum::of(ctx_, offset.term);
  LinearSum whole{{}, sum.constant.div(size)};
  LinearSum rest{{}, sum.constant.mod(size)};
  for (const auto& [term, factor] : sum.coefficients) {
    if (factor.mod(size) == 0) {
      whole.add(term, factor / size);
    } else {
      rest.add(term, factor);
    }
  }
  if (!rest.coefficients.empty())
    whole.add(ctx_.make(Op::IntDiv, {rest.to_term(ctx_, Sort::integer()), ctx_.integer(size)}), 1);
  return whole.to_term(ctx_, Sort::integer());
}

}  // namespace hone::c::detail
