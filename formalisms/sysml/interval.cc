#include "hone/formalisms/sysml/interval.h"

#include <algorithm>

namespace hone::sysml::detail {
namespace {

constexpr double kLibraryUlps = 8;  // Well above what C libraries promise for these functions.

Interval hull(std::initializer_list<double> corners, double ulps) {
  if (std::ranges::any_of(corners, [](double x) { return std::isnan(x); })) return {};
  return Interval::around(std::min(corners), std::max(corners), ulps);
}

/// For a function that is nowhere steeper than 1.
Interval near(double at_lo, Interval x) {
  const double width = 2 * (x.hi - x.lo);
  const Interval value = Interval::around(at_lo, at_lo, kLibraryUlps);
  const Interval wide = Interval::around(value.lo - width, value.hi + width);
  return {std::max(wide.lo, -1.), std::min(wide.hi, 1.)};
}

std::optional<Number> exact_root(const Number& x) {
  if (x.sign() < 0) return 0;
  const Number root = x.numerator().isqrt() / x.denominator().isqrt();
  return root * root == x ? std::optional(root) : std::nullopt;
}

std::optional<Number> exact_power(const Number& x, const Number& y) {
  constexpr std::int64_t most_bits = 1 << 16;
  if (x == 0 || x == 1) return y == 0 ? 1 : x;
  if (x == -1 && y.is_integer()) return y.mod(2) == 0 ? 1 : -1;
  if (!y.is_integer() || y.abs() * (x.numerator().bit_length() + x.denominator().bit_length()) > most_bits)
    return std::nullopt;
  Number result = 1;
  Number square = y.sign() < 0 ? 1 / x : x;
  for (std::int64_t rest = y.abs().to_int64().value_or(0); rest > 0; rest /= 2, square *= square) {
    if (rest % 2 == 1) result *= square;
  }
  return result;
}

}  // namespace

double to_double(const Number& number) {
  if (const auto small = number.to_int64()) return static_cast<double>(*small);
  constexpr std::int64_t kept_bits = 61;
  constexpr std::int64_t far = 1 << 20;
  const std::int64_t shift = kept_bits - number.numerator().bit_length() + number.denominator().bit_length();
  const std::int64_t digits = (number * Number::power_of_two(shift)).floor().to_int64().value_or(0);
  return std::ldexp(static_cast<double>(digits), static_cast<int>(std::clamp(-shift, -far, far)));
}

Number from_double(double number) {
  constexpr int digits = std::numeric_limits<double>::digits;
  int exponent = 0;
  const double fraction = std::frexp(number, &exponent);
  return Number(static_cast<std::int64_t>(std::ldexp(fraction, digits))) *
         Number::power_of_two(exponent - digits);
}

Interval Interval::of(const Number& number) {
  const double nearest = to_double(number);
  const bool is_exact = number.is_integer() && std::abs(nearest) < 0x1p53;
  return is_exact ? Interval{nearest, nearest} : around(nearest, nearest, 2);
}

Interval operator*(Interval a, Interval b) {
  return hull({a.lo * b.lo, a.lo * b.hi, a.hi * b.lo, a.hi * b.hi}, 1);
}

Interval operator/(Interval a, Interval b) {
  return b.has_zero() ? Interval() : hull({a.lo / b.lo, a.lo / b.hi, a.hi / b.lo, a.hi / b.hi}, 1);
}

Interval apply(Function function, Interval x, Interval y) {
  const auto rising = [&](double (*f)(double)) { return hull({f(x.lo), f(x.hi)}, kLibraryUlps); };
  switch (function) {
    case Function::Sqrt: return rising([](double at) { return std::sqrt(std::max(at, 0.)); });
    case Function::Exp: return rising([](double at) { return std::exp(at); });
    case Function::Ln: return rising([](double at) { return std::log(at); });
    case Function::Arcsin: return rising([](double at) { return std::asin(std::clamp(at, -1., 1.)); });
    case Function::Arctan: return rising([](double at) { return std::atan(at); });
    case Function::Sin: return std::isfinite(x.hi - x.lo) ? near(std::sin(x.lo), x) : Interval{-1, 1};
    case Function::Cos: return std::isfinite(x.hi - x.lo) ? near(std::cos(x.lo), x) : Interval{-1, 1};
    case Function::Power: break;
  }
  if (x.has_zero() || (x.lo < 0 && !y.is_point())) return {};
  return hull({std::pow(x.lo, y.lo), std::pow(x.lo, y.hi), std::pow(x.hi, y.lo), std::pow(x.hi, y.hi)},
              kLibraryUlps);
}

std::optional<Number> apply_exactly(Function function, const Number& x, const Number& y) {
  switch (function) {
    case Function::Sqrt: return exact_root(x);
    case Function::Power: return exact_power(x, y);
    case Function::Ln: return x == 1 ? std::optional<Number>(0) : std::nullopt;
    case Function::Exp:
    case Function::Cos: return x == 0 ? std::optional<Number>(1) : std::nullopt;
    default: return x == 0 ? std::optional<Number>(0) : std::nullopt;
  }
}

}  // namespace hone::sysml::detail
