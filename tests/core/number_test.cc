#include "hone/core/number.h"

#include <limits>
#include <stdexcept>

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "hone/core/diagnostics.h"
#include "hone/tests/support/printers.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

__extension__ using Wide = __int128;

std::string decimal(Wide value) {
  if (value < 0) return "-" + decimal(-value);
  return (value > 9 ? decimal(value / 10) : "") + static_cast<char>('0' + (value % 10));
}

/// Mostly at the edges of a machine word, where `Number` changes its representation.
std::int64_t any_word() {
  using Limits = std::numeric_limits<std::int64_t>;
  const auto offset = *rc::gen::inRange<std::int64_t>(0, 4);
  const auto arbitrary = *rc::gen::arbitrary<std::int64_t>();
  return *rc::gen::element(Limits::min() + offset, Limits::max() - offset, offset - 2,
                           (std::int64_t{1} << 32) - offset, arbitrary, arbitrary);
}

template <class Property>
void expect_always(Property property) {
  rc::detail::TestParams params;
  params.seed = test_seed();
  params.maxSuccess = test_rounds(2000);
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), params);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << result;
}

TEST(Number, AddsMultipliesAndComparesLikeWideIntegers) {
  expect_always([] {
    const std::int64_t a = any_word();
    const std::int64_t b = any_word();
    const std::int64_t c = any_word();
    RC_ASSERT((Number(a) + b).to_string() == decimal(Wide{a} + b));
    RC_ASSERT((Number(a) - b).to_string() == decimal(Wide{a} - b));
    RC_ASSERT((-Number(a)).to_string() == decimal(-Wide{a}));
    RC_ASSERT(((Number(a) * b) + c).to_string() == decimal((Wide{a} * b) + c));
    RC_ASSERT((Number(a) * b < Number(c) * a) == (Wide{a} * b < Wide{c} * a));
    RC_ASSERT((Number(a) + b - b).to_int64().value_or(0) == a);
    RC_ASSERT((Number(a) + b - b).hash() == Number(a).hash());
  });
}

TEST(Number, DividesLikeWideIntegers) {
  expect_always([] {
    const std::int64_t a = any_word();
    const std::int64_t b = any_word();
    const std::int64_t divisor = any_word();
    RC_PRE(divisor != 0);
    const Wide dividend = Wide{a} * b;
    const Wide size = divisor < 0 ? -Wide{divisor} : divisor;
    const Wide remainder = ((dividend % size) + size) % size;
    const Wide quotient = (dividend - remainder) / divisor;
    const Number exact = Number(a) * b;
    RC_ASSERT(exact.mod(divisor).to_string() == decimal(remainder));
    RC_ASSERT(exact.div(divisor).to_string() == decimal(quotient));
    RC_ASSERT((exact / divisor).floor().to_string() ==
              decimal(divisor < 0 && remainder != 0 ? quotient - 1 : quotient));
    RC_ASSERT(exact / divisor * divisor == exact);
  });
}

TEST(Number, WorksOnBitsLikeWideIntegers) {
  expect_always([] {
    const std::int64_t a = any_word();
    const std::int64_t b = any_word();
    const std::int64_t c = any_word();
    const Number product = Number(a) * b;
    RC_ASSERT(product.bit_and(c).to_string() == decimal((Wide{a} * b) & c));
    RC_ASSERT(product.bit_or(c).to_string() == decimal((Wide{a} * b) | c));
    RC_ASSERT(product.bit_xor(c).to_string() == decimal((Wide{a} * b) ^ c));
    RC_ASSERT((Number(a) * a).isqrt() == Number(a).abs());
    RC_ASSERT(Number(a).gcd(b) * Number(a).lcm(b) == product.abs());
  });
}

TEST(Number, ParsesIntegersFractionsAndDecimals) {
  EXPECT_EQ(Number::parse("-12"), -12);
  EXPECT_EQ(Number::parse("6/8"), Number(3) / 4);
  EXPECT_EQ(Number::parse("-1.50"), Number(-3) / 2);
  EXPECT_EQ(Number::parse("10000000000000000", 16), Number::power_of_two(64));
  for (const char* bad : {"", "-", "1/0", "1 2", "+1", "1.", "--1", "1/-2", "a"})
    EXPECT_FALSE(Number::parse(bad)) << bad;
}

TEST(Number, RefusesToSquareWithoutEnd) {
  const Number huge = Number::power_of_two(3'000'000);
  EXPECT_EQ((huge * 2).bit_length(), 3'000'002);
  EXPECT_THROW(huge * huge, Unsupported);
  EXPECT_THROW(huge / (1 / huge), Unsupported);
}

TEST(Number, RefusesAZeroDivisor) {
  EXPECT_THROW(Number(1) / 0, std::domain_error);
  EXPECT_THROW(Number(1).mod(0), std::domain_error);
}

}  // namespace
}  // namespace hone
