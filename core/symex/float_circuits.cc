// Each operation is done exactly, or with a last bit that says whether more would follow, and rounded once.
#include "hone/core/symex/float_circuits.h"

#include <algorithm>
#include <bit>

#include "hone/core/bits/words.h"
#include "hone/core/diagnostics.h"

namespace hone::symex {
namespace {

using bits::kOne;
using bits::kZero;
using bits::Lit;
using bits::Lits;
using bits::negation;

/// A finite one is `significand * 2^exponent`, with the point after the significand's highest bit.
struct Unpacked {
  Lit sign = kZero;
  Lits exponent = {};
  Lits significand = {};
  Lit is_nan = kZero;
  Lit is_infinite = kZero;
  Lit is_zero = kZero;
};

Lits part(const Lits& word, std::size_t from, std::size_t count) {
  return {word.begin() + static_cast<std::ptrdiff_t>(from),
          word.begin() + static_cast<std::ptrdiff_t>(from + count)};
}

Lits padded(Lits word, std::size_t below, std::size_t above) {
  word.insert(word.begin(), below, kZero);
  word.insert(word.end(), above, kZero);
  return word;
}

std::int64_t bias_of(Sort format) { return (std::int64_t{1} << (format.exponent_bits() - 1)) - 1; }

class FloatCircuits {
 public:
  FloatCircuits(bits::Aig& aig, const Signature& signature)
      : aig_(aig), from_(signature.argument), to_(signature.result), rounding_(signature.indices.rounding) {
    for (const Sort sort : {from_, to_}) {
      const std::size_t room = std::bit_width(sort.width());
      exponent_bits_ = std::max(exponent_bits_, std::max<std::size_t>(sort.exponent_bits(), room) + 3);
    }
  }

  Lits apply(Op op, const Lits& a, const Lits& b) {
    switch (op) {
      case Op::FpFromBits: return bits::choose(aig_, unpack(a, to_).is_nan, nan(), a);
      case Op::FpFromSigned:
        return from_integer(a.back(), bits::choose(aig_, a.back(), of(Op::BvNeg, a, a), a));
      case Op::FpFromUnsigned: return from_integer(kZero, a);
      case Op::FpAbs: return with_sign(a, kZero);
      case Op::FpNeg: return with_sign(a, aig_.both(negation(a.back()), negation(unpack(a).is_nan)));
      case Op::FpAdd: return pack(sum(a, b));
      case Op::FpSub: return pack(sum(a, with_sign(b, negation(b.back()))));
      case Op::FpMul: return pack(product(unpack(a), unpack(b)));
      case Op::FpDiv: return pack(quotient(normalised(unpack(a)), normalised(unpack(b))));
      case Op::FpSqrt: return pack(root(normalised(unpack(a))));
      case Op::FpRound: return pack(integral(unpack(a)));
      case Op::FpToFp: return pack(unpack(a));
      case Op::FpToSigned:
      case Op::FpToUnsigned: return to_integer(integral(unpack(a)), op == Op::FpToSigned);
      default: return {test(op, a, b)};
    }
  }

 private:
  Lits of(Op op, const Lits& a, const Lits& b) { return bits::apply(aig_, op, {}, a, b); }
  Lit none(const Lits& word) { return aig_.all(of(Op::BvNot, word, word)); }
  Lits exponent(std::int64_t value) const {
    return bits::constant_word(
        Number(value).mod(Number::power_of_two(static_cast<std::int64_t>(exponent_bits_))), exponent_bits_);
  }
  Lits plus(const Lits& word, std::int64_t value) { return of(Op::BvAdd, word, exponent(value)); }
  Lit is_less(const Lits& a, const Lits& b) { return of(Op::BvSlt, a, b)[0]; }
  Lits increment(const Lits& word, Lit by) { return of(Op::BvAdd, word, padded({by}, 0, word.size() - 1)); }
  Lits nan() const { return bits::constant_word(Float::nan(to_).bits(), to_.width()); }
  static Lits magnitude(const Lits& word) { return part(word, 0, word.size() - 1); }
  static Lits with_sign(Lits word, Lit sign) {
    word.back() = sign;
    return word;
  }

  Unpacked unpack(const Lits& word) { return unpack(word, from_); }

  Unpacked unpack(const Lits& word, Sort format) {
    Lits fraction = part(word, 0, format.significand_bits() - 1);
    Lits biased = part(word, fraction.size(), format.exponent_bits());
    const Lit is_tiny = none(biased);
    const Lit is_special = aig_.all(biased);
    const Lit is_round = none(fraction);
    biased[0] = aig_.either(biased[0], is_tiny);
    fraction.push_back(negation(is_tiny));
    return {word.back(),
            plus(padded(biased, 0, exponent_bits_ - biased.size()), -bias_of(format)),
            fraction,
            aig_.both(is_special, negation(is_round)),
            aig_.both(is_special, is_round),
            aig_.both(is_tiny, is_round)};
  }

  Unpacked normalised(Unpacked value) {
    Lits& digits = value.significand;
    Lits shift(exponent_bits_, kZero);
    for (auto stage = static_cast<std::size_t>(std::bit_width(digits.size() - 1)); stage-- > 0;) {
      const std::size_t by = std::size_t{1} << stage;
      shift[stage] = none(part(digits, digits.size() - by, by));
      digits = bits::choose(aig_, shift[stage], padded(part(digits, 0, digits.size() - by), by, 0), digits);
    }
    value.exponent = of(Op::BvSub, value.exponent, shift);
    return value;
  }

  /// By an amount that is not negative. The lowest bit keeps whether any that was set has gone.
  Lits shifted_down(Lits word, const Lits& amount) {
    const auto stages = static_cast<std::size_t>(std::bit_width(word.size() - 1));
    const auto shift_if = [&](Lit condition, std::size_t by) {
      Lits moved = padded(part(word, by, word.size() - by), 0, by);
      moved[0] = negation(none(part(word, 0, by + 1)));
      word = bits::choose(aig_, condition, moved, word);
    };
    for (std::size_t stage = 0; stage < stages; ++stage) shift_if(amount[stage], std::size_t{1} << stage);
    shift_if(negation(none(part(amount, stages, amount.size() - stages))), word.size() - 1);
    return word;
  }

  /// Whether dropping the lowest bits has to add one to the rest.
  Lit rounds_up(Lit sign, const Lits& word, std::size_t dropped) {
    const Lit half = word[dropped - 1];
    const Lit rest = negation(none(part(word, 0, dropped - 1)));
    switch (rounding_) {
      case Rounding::NearestEven: return aig_.both(half, aig_.either(rest, word[dropped]));
      case Rounding::NearestAway: return half;
      case Rounding::TowardZero: return kZero;
      default: return aig_.both(aig_.either(half, rest), rounding_ == Rounding::Down ? sign : negation(sign));
    }
  }

  Lits pack(Unpacked value) {
    const std::size_t precision = to_.significand_bits();
    const std::int64_t bias = bias_of(to_);
    const std::size_t size = std::max(value.significand.size(), precision + 2);
    value.significand = padded(value.significand, size - value.significand.size(), 0);
    value = normalised(std::move(value));
    const Lit is_zero = aig_.either(value.is_zero, negation(value.significand.back()));
    Lits digits = part(value.significand, size - precision - 2, precision + 2);
    digits[0] = negation(none(part(value.significand, 0, size - precision - 1)));
    const Lit is_tiny = is_less(value.exponent, exponent(1 - bias));
    digits = shifted_down(
        digits, bits::choose(aig_, is_tiny, of(Op::BvSub, exponent(1 - bias), value.exponent), exponent(0)));

    // A carry out of the fraction raises the exponent, up to that of infinity.
    Lits word = part(digits, 2, precision - 1);
    for (const Lit bit : part(plus(value.exponent, bias), 0, to_.exponent_bits()))
      word.push_back(aig_.both(bit, negation(is_tiny)));
    word = increment(word, rounds_up(value.sign, digits, 2));
    const Lits infinity = padded(Lits(to_.exponent_bits(), kOne), precision - 1, 0);
    const Lits largest = of(Op::BvAdd, infinity, Lits(infinity.size(), kOne));
    word = bits::choose(aig_, is_less(exponent(bias), value.exponent),
                        bits::choose(aig_, rounds_up(value.sign, Lits(3, kOne), 2), infinity, largest), word);
    word = bits::choose(aig_, is_zero, Lits(word.size(), kZero), word);
    word = bits::choose(aig_, value.is_infinite, infinity, word);
    word.push_back(value.sign);
    return bits::choose(aig_, value.is_nan, nan(), word);
  }

  Unpacked sum(const Lits& first, const Lits& second) {
    const Lit swaps = bits::below(aig_, magnitude(first), magnitude(second));
    const Unpacked a = unpack(bits::choose(aig_, swaps, second, first));
    const Unpacked b = unpack(bits::choose(aig_, swaps, first, second));
    const Lit subtracts = aig_.differ(a.sign, b.sign);
    Lits small = shifted_down(padded(b.significand, 3, 1), of(Op::BvSub, a.exponent, b.exponent));
    small = bits::choose(aig_, subtracts, of(Op::BvNeg, small, small), small);
    const Lits digits = of(Op::BvAdd, padded(a.significand, 3, 1), small);
    const Lit cancels = aig_.both(subtracts, none(digits));
    return {aig_.choose(cancels, rounding_ == Rounding::Down ? kOne : kZero, a.sign), plus(a.exponent, 1),
            digits, aig_.either(a.is_nan, aig_.both(b.is_infinite, subtracts)), a.is_infinite};
  }

  Unpacked product(const Unpacked& a, const Unpacked& b) {
    const std::size_t size = a.significand.size();
    const Lit is_infinite = aig_.either(a.is_infinite, b.is_infinite);
    const Lit is_undefined = aig_.both(is_infinite, aig_.either(a.is_zero, b.is_zero));
    return {aig_.differ(a.sign, b.sign), plus(of(Op::BvAdd, a.exponent, b.exponent), 1),
            of(Op::BvMul, padded(a.significand, 0, size), padded(b.significand, 0, size)),
            aig_.either(aig_.either(a.is_nan, b.is_nan), is_undefined), is_infinite};
  }

  /// Subtracts if that leaves no less than zero, and says whether it has.
  Lit take_from(Lits& rest, const Lits& amount) {
    const Lits less = of(Op::BvSub, padded(rest, 0, 1), padded(amount, 0, 1));
    rest = bits::choose(aig_, less.back(), rest, magnitude(less));
    return negation(less.back());
  }

  Unpacked quotient(const Unpacked& a, const Unpacked& b) {
    Lits rest = padded(a.significand, 0, 1);
    Lits digits(a.significand.size() + 3);
    for (std::size_t i = digits.size(); --i > 0;) {
      digits[i] = take_from(rest, padded(b.significand, 0, 1));
      rest = padded(magnitude(rest), 1, 0);
    }
    digits[0] = negation(none(rest));
    const Lit both_zero = aig_.both(a.is_zero, b.is_zero);
    const Lit is_undefined = aig_.either(both_zero, aig_.both(a.is_infinite, b.is_infinite));
    return {aig_.differ(a.sign, b.sign),
            of(Op::BvSub, a.exponent, b.exponent),
            digits,
            aig_.either(aig_.either(a.is_nan, b.is_nan), is_undefined),
            aig_.either(a.is_infinite, b.is_zero),
            b.is_infinite};
  }

  /// Digit by digit, taking two bits of the radicand each time.
  Unpacked root(Unpacked a) {
    const std::size_t count = a.significand.size() + 1;
    const Lits radicand = bits::choose(aig_, a.exponent[0], padded(a.significand, count + 1, 0),
                                       padded(a.significand, count, 1));
    Lits rest(count + 2, kZero);
    Lits digits;
    for (std::size_t i = count; i-- > 0;) {
      rest = padded(part(rest, 0, count), 2, 0);
      std::ranges::copy(part(radicand, 2 * i, 2), rest.begin());
      Lits trial = padded(digits, 2, count - digits.size());
      trial[0] = kOne;
      digits.insert(digits.begin(), take_from(rest, trial));
    }
    digits.insert(digits.begin(), negation(none(rest)));
    return {a.sign, of(Op::BvAshr, a.exponent, exponent(1)), digits,
            aig_.either(a.is_nan, aig_.both(a.sign, negation(a.is_zero))), a.is_infinite};
  }

  /// Its exponent is then at least the place of its highest bit, so that the lowest counts whole units.
  Unpacked integral(Unpacked a) {
    const std::size_t size = a.significand.size();
    const Lits whole = exponent(std::ssize(a.significand) - 1);
    const Lit has_fraction = is_less(a.exponent, whole);
    const Lits digits =
        shifted_down(padded(a.significand, 2, 1),
                     bits::choose(aig_, has_fraction, of(Op::BvSub, whole, a.exponent), exponent(0)));
    a.significand = increment(part(digits, 2, size + 1), rounds_up(a.sign, digits, 2));
    a.exponent = plus(bits::choose(aig_, has_fraction, whole, a.exponent), 1);
    return a;
  }

  Lits from_integer(Lit sign, const Lits& size) { return pack({sign, exponent(std::ssize(size) - 1), size}); }

  /// What does not fit gives 0.
  Lits to_integer(const Unpacked& a, bool is_signed) {
    const std::size_t width = to_.width();
    const Lits shift = plus(a.exponent, 1 - std::ssize(a.significand));
    const std::size_t room = std::max(a.significand.size() + width + 1, shift.size());
    const Lits size = of(Op::BvShl, padded(a.significand, 0, room - a.significand.size()),
                         padded(shift, 0, room - shift.size()));
    const Lits value = bits::choose(aig_, a.sign, of(Op::BvNeg, size, size), size);
    const Lits above = part(value, width, room - width);
    const Lit is_in_range =
        bits::equal(aig_, above, Lits(above.size(), is_signed ? value[width - 1] : kZero));
    const Lit is_near = is_less(shift, exponent(static_cast<std::int64_t>(width)));
    const Lit fits = aig_.all({is_in_range, is_near, negation(a.is_nan), negation(a.is_infinite)});
    return bits::choose(aig_, fits, part(value, 0, width), Lits(width, kZero));
  }

  Lit test(Op op, const Lits& first, const Lits& second) {
    const Unpacked a = unpack(first);
    const Lit is_special = aig_.either(a.is_nan, a.is_infinite);
    switch (op) {
      case Op::FpIsNan: return a.is_nan;
      case Op::FpIsInfinite: return a.is_infinite;
      case Op::FpIsZero: return a.is_zero;
      case Op::FpIsNegative: return aig_.both(a.sign, negation(a.is_nan));
      case Op::FpIsNormal: return aig_.both(a.significand.back(), negation(is_special));
      case Op::FpIsSubnormal: return aig_.both(negation(a.significand.back()), negation(a.is_zero));
      case Op::FpEq:
      case Op::FpLe:
      case Op::FpLt: return compare(op, first, second);
      default: throw Unsupported("the operator " + std::string(info(op).name) + ", at the level of bits");
    }
  }

  Lit compare(Op op, const Lits& first, const Lits& second) {
    const Unpacked a = unpack(first);
    const Unpacked b = unpack(second);
    const Lit are_zeros = aig_.both(a.is_zero, b.is_zero);
    const Lit are_equal = aig_.either(are_zeros, bits::equal(aig_, first, second));
    const Lit is_smaller = bits::below(aig_, magnitude(first), magnitude(second));
    const Lit is_before = aig_.choose(aig_.differ(a.sign, b.sign), a.sign, aig_.differ(a.sign, is_smaller));
    Lit holds = are_equal;
    if (op == Op::FpLe) holds = aig_.either(is_before, are_equal);
    if (op == Op::FpLt) holds = aig_.both(is_before, negation(are_equal));
    return aig_.both(holds, negation(aig_.either(a.is_nan, b.is_nan)));
  }

  bits::Aig& aig_;
  Sort from_;
  Sort to_;
  Rounding rounding_;
  std::size_t exponent_bits_ = 0;  // Enough for any sum of two, with a sign.
};

}  // namespace

Lits float_circuit(bits::Aig& aig, Op op, const Signature& signature, const Lits& a, const Lits& b) {
  return FloatCircuits(aig, signature).apply(op, a, b);
}

}  // namespace hone::symex
