#include "hone/core/floating.h"

#include <bit>
#include <cfenv>
#include <cmath>

#include <gtest/gtest.h>

#include "hone/tests/support/printers.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

/// Sets the processor's rounding mode for a while.
class HardwareRounding {
 public:
  explicit HardwareRounding(int mode) { std::fesetround(mode); }
  ~HardwareRounding() { std::fesetround(FE_TONEAREST); }
  HardwareRounding(const HardwareRounding&) = delete;
  HardwareRounding& operator=(const HardwareRounding&) = delete;
};

template <class Real>
using BitsOf = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;

template <class Real>
Sort format_of() {
  constexpr auto significand = std::numeric_limits<Real>::digits;
  return Sort::floating((8 * sizeof(Real)) - significand, significand);
}

template <class Real>
Number bits_of(Real value) {
  const auto bits = std::bit_cast<BitsOf<Real>>(value);
  const Number pattern =
      (Number(static_cast<std::int64_t>(bits / 2)) * 2) + static_cast<std::int64_t>(bits % 2);
  return Float(format_of<Real>(), pattern).bits();
}

template <class Real>
Real on_hardware(const Float& value) {
  return std::bit_cast<Real>(static_cast<BitsOf<Real>>(std::stoull(value.bits().to_string())));
}

template <class Real>
class AgainstHardware : public testing::Test {
 protected:
  /// Calls `compare` with three operands and a rounding mode, which the processor is then in.
  template <class Compare>
  void on_random_operands(Compare compare) {
    constexpr std::array<std::pair<Rounding, int>, 4> modes{{{Rounding::NearestEven, FE_TONEAREST},
                                                             {Rounding::Up, FE_UPWARD},
                                                             {Rounding::Down, FE_DOWNWARD},
                                                             {Rounding::TowardZero, FE_TOWARDZERO}}};
    const Sort format = format_of<Real>();
    Context ctx;
    RandomTerms random(ctx, test_seed(), {});
    for (int round = 0; round < test_rounds(2000) && !HasFailure(); ++round) {
      const Float a(format, random.value(format).number());
      const Float b(format, random.value(format).number());
      const Float c(format, random.value(format).number());
      const auto [rounding, mode] = modes[static_cast<std::size_t>(round) % modes.size()];
      SCOPED_TRACE(a.bits().to_string(16) + " " + b.bits().to_string(16) + " " + c.bits().to_string(16) +
                   " " + std::string(rounding_name(rounding)));
      const HardwareRounding hardware(mode);
      compare(a, b, c, rounding);
    }
  }
};

using HardwareFormats = testing::Types<float, double>;
TYPED_TEST_SUITE(AgainstHardware, HardwareFormats, );

TYPED_TEST(AgainstHardware, Arithmetic) {
  this->on_random_operands([](const Float& a, const Float& b, const Float& c, Rounding rounding) {
    // Volatile keeps each operation inside the span of its rounding mode.
    const volatile auto x = on_hardware<TypeParam>(a);
    const volatile auto y = on_hardware<TypeParam>(b);
    EXPECT_EQ(a.add(b, rounding).bits(), bits_of(x + y));
    EXPECT_EQ(a.multiply(b, rounding).bits(), bits_of(x * y));
    EXPECT_EQ(a.divide(b, rounding).bits(), bits_of(x / y));
    EXPECT_EQ(a.sqrt(rounding).bits(), bits_of(std::sqrt(x)));
    EXPECT_EQ(a.multiply_add(b, c, rounding).bits(), bits_of(std::fma(x, y, on_hardware<TypeParam>(c))));
    EXPECT_EQ(a.compare(b), x <=> y);
  });
}

TYPED_TEST(AgainstHardware, Remainders) {
  this->on_random_operands([](const Float& a, const Float& b, const Float& /*c*/, Rounding /*rounding*/) {
    const HardwareRounding nearest(FE_TONEAREST);
    const auto x = on_hardware<TypeParam>(a);
    const TypeParam remainder = std::remainder(x, on_hardware<TypeParam>(b));
    // IEEE 754 gives a zero the sign of the dividend, which the C library does not always do.
    EXPECT_EQ(a.remainder(b).bits(), bits_of(remainder == 0 ? std::copysign(remainder, x) : remainder));
  });
}

TYPED_TEST(AgainstHardware, Conversions) {
  this->on_random_operands([](const Float& a, const Float& b, const Float& /*c*/, Rounding rounding) {
    const volatile auto x = on_hardware<TypeParam>(a);
    const volatile std::int64_t whole = (b.bits().div(2) - Number::power_of_two(30)).to_int64().value_or(0);
    EXPECT_EQ(a.round_to_integral(rounding).bits(), bits_of(std::nearbyint(x)));
    EXPECT_EQ(a.round_to_integral(Rounding::NearestAway).bits(), bits_of(std::round(x)));
    EXPECT_EQ(a.convert(format_of<float>(), rounding).bits(), bits_of(static_cast<float>(x)));
    EXPECT_EQ(a.convert(format_of<double>(), rounding).bits(), bits_of(static_cast<double>(x)));
    EXPECT_EQ(Float::round(format_of<TypeParam>(), Number(whole), rounding).bits(),
              bits_of(static_cast<TypeParam>(whole)));
    EXPECT_EQ(a.to_integer(rounding).has_value(), std::isfinite(x));
    EXPECT_TRUE(!std::isless(std::abs(x), 1e18) || a.to_integer(rounding) == std::llrint(x));
  });
}

TEST(Float, MinimumPassesOverNanAndOrdersTheZeros) {
  const Sort format = format_of<float>();
  const Float plus = Float::zero(format, false);
  const Float minus = Float::zero(format, true);
  EXPECT_EQ(plus.min(minus).bits(), minus.bits());
  EXPECT_EQ(minus.max(plus).bits(), plus.bits());
  EXPECT_EQ(Float::nan(format).min(minus).bits(), minus.bits());
}

}  // namespace
}  // namespace hone
