#pragma once

#include <compare>
#include <cstdint>
#include <optional>

#include "hone/core/number.h"
#include "hone/core/sort.h"

namespace hone {

enum class Rounding : std::uint8_t { NearestEven, NearestAway, Up, Down, TowardZero };

/// An IEEE 754 value of any format. Every operation is done exactly and then rounded once.
class Float {
 public:
  /// All NaN patterns become the one quiet NaN.
  Float(Sort format, const Number& bits);
  static Float nan(Sort format);
  static Float infinity(Sort format, bool negative);
  static Float zero(Sort format, bool negative);
  /// The float that `exact` rounds to; an exact zero gives +0.
  static Float round(Sort format, const Number& exact, Rounding rounding);

  Number bits() const;
  bool is_negative() const { return negative_; }
  const Number& biased_exponent() const { return exponent_; }
  const Number& fraction() const { return fraction_; }

  bool is_nan() const { return !is_finite() && fraction_ != 0; }
  bool is_infinite() const { return !is_finite() && fraction_ == 0; }
  bool is_finite() const;
  bool is_zero() const { return exponent_ == 0 && fraction_ == 0; }
  bool is_subnormal() const { return exponent_ == 0 && fraction_ != 0; }
  bool is_normal() const { return exponent_ != 0 && is_finite(); }
  /// The value of a finite float.
  Number exact() const;

  Float negated() const;
  Float abs() const { return negative_ ? negated() : *this; }
  Float add(const Float& other, Rounding rounding) const;
  Float multiply(const Float& other, Rounding rounding) const;
  Float multiply_add(const Float& factor, const Float& addend, Rounding rounding) const;
  Float divide(const Float& divisor, Rounding rounding) const;
  Float remainder(const Float& divisor) const;
  Float sqrt(Rounding rounding) const;
  Float round_to_integral(Rounding rounding) const;
  /// A NaN operand is passed over, and -0 counts as less than +0.
  Float min(const Float& other) const;
  Float max(const Float& other) const { return negated().min(other.negated()).negated(); }
  Float convert(Sort format, Rounding rounding) const;
  /// Nothing for NaN and the infinities.
  std::optional<Number> to_integer(Rounding rounding) const;

  /// The IEEE comparison: NaN is unordered and the zeros are equivalent.
  std::partial_ordering compare(const Float& other) const;

 private:
  Float(Sort format, bool negative, Number exponent, Number fraction);
  /// Like `round`, with the sign that an exact zero takes.
  Float rounded(const Number& exact, Rounding rounding, bool negative_zero) const;

  Sort format_;
  bool negative_;
  Number exponent_;
  Number fraction_;
};

}  // namespace hone
