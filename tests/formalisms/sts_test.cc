#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/core/interpreter.h"
#include "hone/tests/formalisms/support.h"

namespace hone::test {
namespace {

using testing::HasSubstr;

/// The block starts line 2.
std::string specification(const std::string& block, const std::string& property) {
  return "specification s { property p : { var x : int var y : int\n" + block + "\n} models G(" + property +
         ") }";
}

bool violates(const std::string& block, const std::string& property) {
  return is_unsafe("m.system", specification(block, property));
}
std::string refused_block(const std::string& block) {
  return refusal("m.system", specification(block, "true"));
}

TEST(Sts, AnUnconstrainedVariableChangesFreely) {
  EXPECT_TRUE(violates("transition x' = x", "y = 0"));
  EXPECT_FALSE(violates("transition x' = x", "x = 0"));
}

TEST(Sts, TransitionsAreConjoinedAndAPrimeAppliesToAnyExpression) {
  EXPECT_FALSE(violates("transition (x + y)' = 3 transition y' = 1", "x = 0 equal y = 0"));
  EXPECT_TRUE(violates("transition (x + y)' = 3 transition y' = 1", "x /= 2"));
  EXPECT_FALSE(violates("transition exists (k : int) x' = 2 * k", "x mod 2 = 0"));
  EXPECT_TRUE(violates("transition exists (k : int) x' = 2 * k", "x = 0"));
}

TEST(Sts, AnInvariantConstrainsEveryState) {
  EXPECT_TRUE(violates("invariant x < 3 transition x' = x + 1", "x < 2"));
  EXPECT_FALSE(violates("invariant x < 3 transition x' = x + 1", "x < 3"));
  Context ctx;
  const auto system = std::get<TransitionSystem>(
      read(ctx, "m.system", specification("invariant x < 3 initial y = 1", "false")));
  EXPECT_EQ(replay(ctx, system, {{2, 1}, {}}), std::nullopt);
  EXPECT_NE(replay(ctx, system, {{3, 1}, {}}), std::nullopt);
  EXPECT_NE(replay(ctx, system, {{2, 0}, {}}), std::nullopt);
}

TEST(Sts, NamedSystemsTakeParametersAndTheOptionPicksTheProperty) {
  const std::string text = R"(specification s {
    const step : int := 1
    var x : int
    property low : up_to(step + 1) models G(x < 2)
    system up_to(n : int) := counter(n, step)
    system counter(top : int, n : int) := { const next : int := x + n  transition x < top and x' = next }
    property high : up_to(1) models G(x <= top)
  })";
  EXPECT_TRUE(is_unsafe("m.system", text, {.property = "low"}));
  EXPECT_FALSE(is_unsafe("m.system", text, {.property = "high"}));
  EXPECT_THAT(refusal("m.system", text), HasSubstr("7:14: error: there are several properties"));
  EXPECT_THAT(refusal("m.system", text, {.property = "x < 1"}), HasSubstr("must name a declared property"));
}

TEST(Sts, AGivenPropertyWins) {
  const std::string text = specification("transition x' = 1", "false");
  EXPECT_FALSE(is_unsafe("m.system", text, {.property = "G(x < 2)"}));
  EXPECT_TRUE(is_unsafe("m.system", text, {.property = "x < 1"}));
  EXPECT_EQ(refusal("m.system", text, {.property = "x < z"}), "--property:1:5: error: unknown name 'z'");
}

TEST(Sts, RefusesWhatHasNoMeaning) {
  EXPECT_EQ(refused_block("transition x'' = 1"), "unsupported: a second prime at 2:14");
  EXPECT_THAT(refused_block("initial x' = 1"), HasSubstr("unsupported: a prime outside"));
  EXPECT_THAT(refused_block("var z : int := 1"), HasSubstr("unsupported: a value in 'var'"));
  EXPECT_THAT(refused_block("initial x"), HasSubstr("2:9: error: expected an expression of type bool"));
  EXPECT_THAT(refusal("m.system", "specification s { system a := a property p : a models G(true) }"),
              HasSubstr("defined by itself"));
  EXPECT_THAT(refusal("m.system", "specification s { }"), HasSubstr("no property"));
}

}  // namespace
}  // namespace hone::test
