#include "hone/formalisms/expression.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/core/evaluator.h"
#include "hone/formalisms/temporal.h"

namespace hone {
namespace {

class Expressions : public testing::Test {
 public:
  Value value_of(const std::string& text, std::optional<Sort> sort = std::nullopt) {
    const Valuation values{{x, 7}, {r, Number(1) / 2}, {w, 250}, {light, 1}, {cells, Value::filled(4)}};
    return Evaluator(ctx, values)(read_expression(ctx, Source("e", text), variables, sort));
  }

  /// The first line of the error for the part of the text between the braces.
  std::string error_in(const std::string& text, std::optional<Sort> sort = std::nullopt) {
    const std::size_t start = text.find('{') + 1;
    try {
      read_expression(ctx, Source("m.own", text), start, text.find('}') - start, variables, sort);
    } catch (const InputError& error) {
      const std::string report = error.what();
      return report.substr(0, report.find('\n'));
    }
    return "accepted";
  }

  Context ctx;
  Term x = ctx.variable("x", Sort::integer());
  Term r = ctx.variable("r", Sort::real());
  Term w = ctx.variable("w", Sort::bit_vector(8));
  Term light = ctx.variable("light", ctx.enum_sort("Light", {"Red", "Green"}));
  Term cells = ctx.variable("cells", ctx.array_sort(Sort::integer(), Sort::integer()));
  std::vector<Variable> variables{{x}, {r}, {w}, {light}, {cells}};
};

TEST_F(Expressions, HaveAnySort) {
  EXPECT_EQ(value_of("2 + x * 3 - cells[x] mod 3"), Value(22));
  EXPECT_EQ(value_of("-x + r"), Value(Number(-13) / 2));
  EXPECT_EQ(value_of("w + 10"), Value(4));
  EXPECT_EQ(value_of("Green"), Value(1));
  EXPECT_EQ(value_of("x > 3 and (light = Red -> false)"), Value::boolean(true));
}

TEST_F(Expressions, AConditionIsWhatReadFormulaMakesOfIt) {
  const Source source("e", "not (x + 1 <= 2 * x) or w = 3 <-> r < 1");
  EXPECT_EQ(read_expression(ctx, source, variables), read_formula(ctx, source, variables, Logic::State).atom);
}

TEST_F(Expressions, TakeTheSortThatIsAskedFor) {
  EXPECT_EQ(read_expression(ctx, Source("e", "3"), variables, ctx.sort(w)), ctx.bit_vector(8, 3));
  EXPECT_EQ(ctx.sort(read_expression(ctx, Source("e", "x + 1"), variables, Sort::real())), Sort::real());
  EXPECT_EQ(value_of("200 + 100", ctx.sort(w)), Value(44));
  EXPECT_EQ(error_in("{ x }", Sort::boolean()), "m.own:1:3: error: expected Bool, but this is Int");
  EXPECT_THAT(error_in("{1/2}", Sort::real()), testing::HasSubstr("divides whole numbers"));
}

TEST_F(Expressions, APartOfASourceIsReadAloneAndErrsInPlace) {
  EXPECT_EQ(read_expression(ctx, Source("e", "12345"), 1, 2, variables), ctx.integer(23));
  EXPECT_EQ(error_in("one\né: {x +\n  z} rest"), "m.own:3:3: error: the model has no 'z'");
  EXPECT_EQ(error_in("one\né: {x +} 1"), "m.own:2:8: error: expected a formula, found the end of the text");
  EXPECT_EQ(error_in("one\né: {x x}"), "m.own:2:7: error: expected the end of the expression, found 'x'");
  EXPECT_THAT(error_in("one\n {} x"), testing::StartsWith("m.own:2:3: error: expected a formula"));
  EXPECT_THAT(error_in("\n{x = w}"), testing::StartsWith("m.own:2:4: error: "));
  EXPECT_EQ(error_in("{G x > 0}"), "m.own:1:2: error: a temporal operator cannot stand here");
  EXPECT_THROW(read_expression(ctx, Source("e", "x"), 1, 1, variables), std::out_of_range);
}

TEST_F(Expressions, TextAfterThePartDoesNotLengthenAName) {
  variables.push_back({ctx.variable("x-ray", Sort::integer())});
  EXPECT_EQ(read_expression(ctx, Source("e", "x-ray"), 0, 1, variables), x);
}

}  // namespace
}  // namespace hone
