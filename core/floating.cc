#include "hone/core/floating.h"

#include <algorithm>
#include <utility>

namespace hone {
namespace {

std::int64_t bias(Sort format) { return (std::int64_t{1} << (format.exponent_bits() - 1)) - 1; }
std::int64_t top_exponent(Sort format) { return (2 * bias(format)) + 1; }
std::int64_t fraction_bits(Sort format) { return format.significand_bits() - 1; }
Number hidden_bit(Sort format) { return Number::power_of_two(fraction_bits(format)); }

Number round_to_whole(const Number& exact, Rounding rounding) {
  Number below = exact.floor();
  if (below == exact) return below;
  const auto against_half = (exact - below) * 2 <=> Number(1);
  bool up = false;
  switch (rounding) {
    case Rounding::NearestEven: up = against_half > 0 || (against_half == 0 && below.mod(2) != 0); break;
    case Rounding::NearestAway: up = against_half > 0 || (against_half == 0 && exact > 0); break;
    case Rounding::Up: up = true; break;
    case Rounding::Down: break;
    case Rounding::TowardZero: up = exact < 0; break;
  }
  return up ? below + 1 : below;
}

std::int64_t floor_log2(const Number& positive) {
  const std::int64_t guess = positive.numerator().bit_length() - positive.denominator().bit_length();
  return positive < Number::power_of_two(guess) ? guess - 1 : guess;
}

}  // namespace

Float::Float(Sort format, bool negative, Number exponent, Number fraction)
    : format_(format), negative_(negative), exponent_(std::move(exponent)), fraction_(std::move(fraction)) {
  if (is_nan()) {
    negative_ = false;
    fraction_ = hidden_bit(format) / 2;
  }
}

Float::Float(Sort format, const Number& bits)
    : Float(format, bits >= Number::power_of_two(format.width() - 1),
            bits.div(hidden_bit(format)).mod(top_exponent(format) + 1), bits.mod(hidden_bit(format))) {}

Float Float::nan(Sort format) { return {format, false, top_exponent(format), 1}; }
Float Float::infinity(Sort format, bool negative) { return {format, negative, top_exponent(format), 0}; }
Float Float::zero(Sort format, bool negative) { return {format, negative, 0, 0}; }

Float Float::round(Sort format, const Number& exact, Rounding rounding) {
  if (exact == 0) return zero(format, false);
  const bool negative = exact < 0;
  std::int64_t exponent = std::max(floor_log2(exact.abs()), 1 - bias(format));
  Number significand =
      round_to_whole(exact * Number::power_of_two(fraction_bits(format) - exponent), rounding).abs();
  const Number hidden = hidden_bit(format);
  if (significand == hidden * 2) {
    significand = hidden;
    ++exponent;
  }
  if (exponent > bias(format)) {
    const bool inward =
        rounding == Rounding::TowardZero || rounding == (negative ? Rounding::Up : Rounding::Down);
    return inward ? Float(format, negative, top_exponent(format) - 1, hidden - 1)
                  : infinity(format, negative);
  }
  if (significand < hidden) return {format, negative, 0, significand};
  return {format, negative, exponent + bias(format), significand - hidden};
}

Float Float::rounded(const Number& exact, Rounding rounding, bool negative_zero) const {
  return exact == 0 ? zero(format_, negative_zero) : round(format_, exact, rounding);
}

Number Float::bits() const {
  return ((exponent_ + (negative_ ? top_exponent(format_) + 1 : 0)) * hidden_bit(format_)) + fraction_;
}

bool Float::is_finite() const { return exponent_ != top_exponent(format_); }

Number Float::exact() const {
  const std::int64_t exponent = std::max<std::int64_t>(exponent_.to_int64().value_or(0), 1);
  const Number magnitude = (exponent_ == 0 ? fraction_ : fraction_ + hidden_bit(format_)) *
                           Number::power_of_two(exponent - bias(format_) - fraction_bits(format_));
  return negative_ ? -magnitude : magnitude;
}

Float Float::negated() const { return {format_, !negative_, exponent_, fraction_}; }

Float Float::add(const Float& other, Rounding rounding) const {
  return multiply_add(round(format_, 1, rounding), other, rounding);
}

Float Float::multiply(const Float& other, Rounding rounding) const {
  return multiply_add(other, zero(format_, negative_ != other.negative_), rounding);
}

Float Float::multiply_add(const Float& factor, const Float& addend, Rounding rounding) const {
  const bool negative = negative_ != factor.negative_;
  if (is_nan() || factor.is_nan() || addend.is_nan()) return nan(format_);
  if (is_infinite() || factor.is_infinite()) {
    const bool invalid =
        is_zero() || factor.is_zero() || (addend.is_infinite() && addend.negative_ != negative);
    return invalid ? nan(format_) : infinity(format_, negative);
  }
  if (addend.is_infinite()) return addend;
  const bool negative_zero = negative == addend.negative_ ? negative : rounding == Rounding::Down;
  return rounded((exact() * factor.exact()) + addend.exact(), rounding, negative_zero);
}

Float Float::divide(const Float& divisor, Rounding rounding) const {
  const bool negative = negative_ != divisor.negative_;
  if (is_nan() || divisor.is_nan() || (is_infinite() && divisor.is_infinite()) ||
      (is_zero() && divisor.is_zero())) {
    return nan(format_);
  }
  if (is_infinite() || divisor.is_zero()) return infinity(format_, negative);
  return rounded(divisor.is_infinite() ? 0 : exact() / divisor.exact(), rounding, negative);
}

Float Float::remainder(const Float& divisor) const {
  if (!is_finite() || divisor.is_nan() || divisor.is_zero()) return nan(format_);
  if (divisor.is_infinite()) return *this;
  const Number quotient = round_to_whole(exact() / divisor.exact(), Rounding::NearestEven);
  return rounded(exact() - (quotient * divisor.exact()), Rounding::NearestEven, negative_);
}

Float Float::sqrt(Rounding rounding) const {
  if (is_zero()) return *this;
  if (negative_) return nan(format_);
  if (!is_finite()) return *this;
  // With enough extra digits, an inexact root rounds like the midpoint of its two neighbours.
  const Number value = exact();
  const Number scale = Number::power_of_two(value.denominator().bit_length() + fraction_bits(format_) + 3);
  const Number square = value * scale * scale;
  const Number root = square.isqrt();
  return round(format_, (root * root == square ? root : root + (Number(1) / 2)) / scale, rounding);
}

Float Float::round_to_integral(Rounding rounding) const {
  return is_finite() ? rounded(round_to_whole(exact(), rounding), rounding, negative_) : *this;
}

Float Float::min(const Float& other) const {
  if (is_nan()) return other;
  const auto order = other.compare(*this);
  return order < 0 || (order == 0 && other.negative_) ? other : *this;
}

Float Float::convert(Sort format, Rounding rounding) const {
  if (is_nan()) return nan(format);
  if (is_infinite()) return infinity(format, negative_);
  return is_zero() ? zero(format, negative_) : round(format, exact(), rounding);
}

std::optional<Number> Float::to_integer(Rounding rounding) const {
  if (!is_finite()) return std::nullopt;
  return round_to_whole(exact(), rounding);
}

std::partial_ordering Float::compare(const Float& other) const {
  if (is_nan() || other.is_nan()) return std::partial_ordering::unordered;
  const auto rank = [](const Float& f) { return f.negative_ ? -f.abs().bits() : f.bits(); };
  return rank(*this) <=> rank(other);
}

}  // namespace hone
