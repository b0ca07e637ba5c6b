#pragma once

#include <compare>
#include <cstdint>
#include <memory>

#include "hone/core/number.h"

namespace hone::arithmetic {

/// An exact fraction. Unlike a `Number`, it stays off the heap while both of its parts fit a word.
class Rational {
 public:
  Rational() = default;
  Rational(std::int64_t whole) : top_(whole) {}
  explicit Rational(const Number& number);
  Rational(const Rational& other)
      : top_(other.top_), bottom_(other.bottom_), big_(other.big_ ? copy_of(*other.big_) : nullptr) {}
  Rational(Rational&&) noexcept = default;
  Rational& operator=(const Rational& other) { return *this = Rational(other); }
  Rational& operator=(Rational&&) noexcept = default;
  ~Rational() = default;

  Number number() const;
  int sign() const { return static_cast<int>(top_ > 0) - static_cast<int>(top_ < 0); }
  bool is_zero() const { return top_ == 0; }
  bool is_integer() const { return bottom_ == 1 || (big_ && big_->is_integer()); }
  Rational floor() const;
  Rational operator-() const { return Rational() - *this; }
  Rational abs() const { return top_ < 0 ? -*this : *this; }

  friend Rational operator+(const Rational& a, const Rational& b) {
    std::int64_t sum = 0;
    return are_words(a, b) && !__builtin_add_overflow(a.top_, b.top_, &sum) ? sum : sum_of(a, b, 1);
  }
  friend Rational operator-(const Rational& a, const Rational& b) {
    std::int64_t rest = 0;
    return are_words(a, b) && !__builtin_sub_overflow(a.top_, b.top_, &rest) ? rest : sum_of(a, b, -1);
  }
  friend Rational operator*(const Rational& a, const Rational& b) {
    std::int64_t product = 0;
    return are_words(a, b) && !__builtin_mul_overflow(a.top_, b.top_, &product) ? product : product_of(a, b);
  }
  friend Rational operator/(const Rational& a, const Rational& b) {
    return b.bottom_ == 1 && (b.top_ == 1 || b.top_ == -1) ? a * b : quotient_of(a, b);
  }
  void add_product(const Rational& a, const Rational& b) {
    std::int64_t result = 0;
    if (bottom_ == 1 && are_words(a, b) && !__builtin_mul_overflow(a.top_, b.top_, &result) &&
        !__builtin_add_overflow(top_, result, &result)) {
      top_ = result;
    } else if (!a.is_zero() && !b.is_zero()) {
      *this = sum_of(*this, product_of(a, b), 1);
    }
  }

  friend std::strong_ordering operator<=>(const Rational& a, const Rational& b) {
    return are_words(a, b) ? a.top_ <=> b.top_ : order_of(a, b);
  }
  friend bool operator==(const Rational& a, const Rational& b) {
    return a.top_ == b.top_ && a.bottom_ == b.bottom_ && (!a.big_ || *a.big_ == *b.big_);
  }
  template <class H>
  friend H AbslHashValue(H state, const Rational& value) {
    return H::combine(std::move(state), value.top_, value.bottom_);
  }

 private:
  __extension__ using Wide = __int128;

  static bool are_words(const Rational& a, const Rational& b) { return a.bottom_ == 1 && b.bottom_ == 1; }
  static std::unique_ptr<const Number> copy_of(const Number& number);
  static std::optional<Rational> reduced(Wide top, Wide bottom);
  static Rational sum_of(const Rational& a, const Rational& b, int sign);
  static Rational product_of(const Rational& a, const Rational& b);
  static Rational quotient_of(const Rational& a, const Rational& b);
  static std::strong_ordering order_of(const Rational& a, const Rational& b);

  std::int64_t top_ = 0;     // Only the sign, beside `big_`.
  std::int64_t bottom_ = 1;  // 0 beside `big_`.
  std::unique_ptr<const Number> big_;
};

/// A number plus a multiple of an infinitesimal, by which strict bounds become weak ones.
struct Amount {
  Rational whole;
  Rational tiny = {};

  void add_product(const Rational& factor, const Amount& amount) {
    whole.add_product(factor, amount.whole);
    if (!amount.tiny.is_zero()) tiny.add_product(factor, amount.tiny);
  }
  Amount operator-(const Amount& other) const { return {whole - other.whole, tiny - other.tiny}; }
  Amount operator/(const Rational& divisor) const { return {whole / divisor, tiny / divisor}; }
  bool is_integer() const { return whole.is_integer() && tiny.is_zero(); }
  Rational floor() const { return whole.is_integer() && tiny.sign() < 0 ? whole - 1 : whole.floor(); }

  std::strong_ordering operator<=>(const Amount&) const = default;
};

}  // namespace hone::arithmetic
