#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>

#include "hone/core/number.h"

namespace hone::sysml::detail {

double to_double(const Number& number);
/// Exactly. It must be finite.
Number from_double(double number);

/// Bounds on a real number. A truth value is 0 or 1, or both while it is undecided.
struct Interval {
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();

  double lo = -kInfinity;
  double hi = kInfinity;

  static Interval of(const Number& number);
  static Interval truth(bool surely, bool possibly) { return {surely ? 1. : 0., possibly ? 1. : 0.}; }
  /// Around results that were rounded by at most `ulps`.
  static Interval around(double lo, double hi, double ulps = 1) {
    const auto slack = [ulps](double x) { return (std::abs(x) * ulps * 0x1p-52) + 0x1p-1000; };
    const Interval wider{lo - slack(lo), hi + slack(hi)};
    return wider.lo <= wider.hi ? wider : Interval();
  }

  bool is_point() const { return lo == hi; }
  bool has_zero() const { return lo <= 0 && hi >= 0; }
};

Interval operator*(Interval a, Interval b);
Interval operator/(Interval a, Interval b);

/// The functions whose results need not be rational.
enum class Function : std::uint8_t { Sqrt, Power, Exp, Ln, Sin, Cos, Arcsin, Arctan };

/// Only `Power` looks at `y`. Outside a function's domain the result means nothing.
Interval apply(Function function, Interval x, Interval y);
/// The result, where it is plainly rational.
std::optional<Number> apply_exactly(Function function, const Number& x, const Number& y);

}  // namespace hone::sysml::detail
