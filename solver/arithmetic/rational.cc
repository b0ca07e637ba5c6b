#include "hone/solver/arithmetic/rational.h"

#include <numeric>

namespace hone::arithmetic {

Rational::Rational(const Number& number) {
  if (const auto whole = number.to_int64()) {
    top_ = *whole;
  } else if (const auto top = number.numerator().to_int64(), bottom = number.denominator().to_int64();
             top && bottom) {
    top_ = *top;
    bottom_ = *bottom;
  } else {
    top_ = number.sign();
    bottom_ = 0;
    big_ = copy_of(number);
  }
}

std::unique_ptr<const Number> Rational::copy_of(const Number& number) {
  return std::make_unique<const Number>(number);
}

Number Rational::number() const {
  return big_ ? *big_ : bottom_ == 1 ? Number(top_) : Number(top_) / bottom_;
}

Rational Rational::floor() const {
  if (big_) return Rational(big_->floor());
  return (top_ / bottom_) - (top_ % bottom_ < 0 ? 1 : 0);
}

/// Nothing unless both parts fit a word as they are given.
std::optional<Rational> Rational::reduced(Wide top, Wide bottom) {
  if (top > INT64_MAX || top < -INT64_MAX || bottom > INT64_MAX || bottom < -INT64_MAX) return std::nullopt;
  const std::int64_t common =
      std::gcd(static_cast<std::int64_t>(top), static_cast<std::int64_t>(bottom)) * (bottom < 0 ? -1 : 1);
  Rational result(static_cast<std::int64_t>(top) / common);
  result.bottom_ = static_cast<std::int64_t>(bottom) / common;
  return result;
}

Rational Rational::sum_of(const Rational& a, const Rational& b, int sign) {
  std::optional<Rational> small;
  if (!a.big_ && !b.big_)
    small = a.bottom_ == b.bottom_ ? reduced(a.top_ + (Wide{sign} * b.top_), a.bottom_)
                                   : reduced((Wide{a.top_} * b.bottom_) + (Wide{sign} * b.top_ * a.bottom_),
                                             Wide{a.bottom_} * b.bottom_);
  return small ? *std::move(small) : Rational(sign > 0 ? a.number() + b.number() : a.number() - b.number());
}

Rational Rational::product_of(const Rational& a, const Rational& b) {
  auto small = a.big_ || b.big_ ? std::nullopt : reduced(Wide{a.top_} * b.top_, Wide{a.bottom_} * b.bottom_);
  return small ? *std::move(small) : Rational(a.number() * b.number());
}

Rational Rational::quotient_of(const Rational& a, const Rational& b) {
  auto small = a.big_ || b.big_ || b.is_zero() ? std::nullopt
                                               : reduced(Wide{a.top_} * b.bottom_, Wide{a.bottom_} * b.top_);
  return small ? *std::move(small) : Rational(a.number() / b.number());
}

std::strong_ordering Rational::order_of(const Rational& a, const Rational& b) {
  if (a.big_ || b.big_) return a.number() <=> b.number();
  return Wide{a.top_} * b.bottom_ <=> Wide{b.top_} * a.bottom_;
}

}  // namespace hone::arithmetic
