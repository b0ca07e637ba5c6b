#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace hone {

/// An exact rational number. Integers that fit a machine word never touch the heap.
class Number {
 public:
  Number() = default;
  Number(std::int64_t value) : small_(value) {}

  /// Reads `-12` or `3/4` in the given base, or `1.5` in base 10.
  static std::optional<Number> parse(std::string_view text, int base = 10);
  static Number power_of_two(std::int64_t exponent);

  bool is_integer() const;
  int sign() const {
    return big_ ? compare_big(*this, 0) : static_cast<int>(small_ > 0) - static_cast<int>(small_ < 0);
  }
  std::optional<std::int64_t> to_int64() const { return big_ ? std::nullopt : std::optional(small_); }
  std::string to_string(int base = 10) const;
  std::size_t hash() const;

  Number numerator() const;
  Number denominator() const;
  Number floor() const;
  Number ceil() const { return -(-*this).floor(); }
  Number abs() const { return sign() < 0 ? -*this : *this; }

  Number operator-() const { return Number() - *this; }
  friend Number operator+(const Number& a, const Number& b);
  friend Number operator-(const Number& a, const Number& b);
  friend Number operator*(const Number& a, const Number& b);
  /// Exact division. Throws `std::domain_error` on a zero divisor. It and `*` throw `Unsupported` past 2^22
  /// bits.
  friend Number operator/(const Number& a, const Number& b);
  Number& operator+=(const Number& other) { return *this = *this + other; }
  Number& operator-=(const Number& other) { return *this = *this - other; }
  Number& operator*=(const Number& other) { return *this = *this * other; }

  friend std::strong_ordering operator<=>(const Number& a, const Number& b) {
    return a.big_ || b.big_ ? compare_big(a, b) <=> 0 : a.small_ <=> b.small_;
  }
  friend bool operator==(const Number& a, const Number& b) { return (a <=> b) == 0; }

  // The rest is for integers only.

  /// Euclidean division: the remainder is never negative. The divisor must not be zero.
  Number div(const Number& divisor) const;
  Number mod(const Number& divisor) const;
  Number gcd(const Number& other) const;
  Number lcm(const Number& other) const;
  Number bit_and(const Number& other) const;
  Number bit_or(const Number& other) const { return *this + other - bit_and(other); }
  Number bit_xor(const Number& other) const { return bit_or(other) - bit_and(other); }
  /// The number of binary digits of the absolute value; 0 for zero.
  std::int64_t bit_length() const;
  /// The square root, rounded down.
  Number isqrt() const;

  template <class H>
  friend H AbslHashValue(H state, const Number& number) {
    return H::combine(std::move(state), number.hash());
  }

 private:
  struct Big;
  /// -1, 0 or 1.
  static int compare_big(const Number& a, const Number& b);

  std::int64_t small_ = 0;
  std::shared_ptr<const Big> big_;  // Set only if the value is no machine integer.
};

}  // namespace hone
