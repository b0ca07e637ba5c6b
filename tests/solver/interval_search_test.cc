// Ranges and boxes against the exact evaluator, which shares no arithmetic with them.

#include "hone/solver/interval_search.h"

#include <cfenv>

#include <gtest/gtest.h>

#include "hone/core/diagnostics.h"
#include "hone/core/print.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

const Sort kSingle = Sort::floating(8, 24);
const Sort kDouble = Sort::floating(11, 53);

class Intervals : public testing::Test {
 public:
  static RandomTerms::Options with_sorts(std::vector<Sort> sorts) {
    return {std::move(sorts), false,
            [](Op op) { return op != Op::Forall && op != Op::Exists && op != Op::FpRem; }};
  }

  static std::vector<RandomTerms::Options> families() {
    const Sort flag = Sort::boolean();
    return {with_sorts({flag, kSingle, kDouble}), with_sorts({flag, Sort::integer(), Sort::real()}),
            with_sorts(
                {flag, Sort::bit_vector(1), Sort::bit_vector(4), Sort::bit_vector(32), Sort::bit_vector(64)}),
            with_sorts({flag, kSingle, Sort::floating(5, 11), Sort::bit_vector(32), Sort::bit_vector(64)})};
  }

  /// The evaluator reads the range too.
  bool has(const Range& range, Sort sort, const Value& value) {
    return !range.is_empty() &&
           Evaluator(ctx, nullptr).holds(is_within(ctx, ctx.constant(sort, value), range));
  }

  Term single(double number) { return ctx.constant(kSingle, value_of_number(kSingle, number)); }

  /// That `x * (1 - x)` exceeds the limit for some x between 0 and 1.
  Term parabola_exceeds(double limit) {
    const Term height = ctx.make(Op::FpMul, {x, ctx.make(Op::FpSub, {single(1), x})});
    return ctx.all({is_within(ctx, x, {0, 1}), ctx.make(Op::FpLt, {single(limit), height})});
  }

  Context ctx;
  Budget budget;
  Term x = ctx.variable("x", kSingle);
};

TEST_F(Intervals, TheRangeOfAnOperationHasItsValue) {
  const auto suits = [&](Term term) { return Range::suits(ctx.sort(term)); };
  for (const RandomTerms::Options& family : families()) {
    RandomTerms random(ctx, test_seed(), family);
    for (int round = 0; round < test_rounds(6000); ++round) {
      const Op op = operators()[round % operators().size()].op;
      if (!random.can_apply(op)) continue;
      const Term term = random.application(op, 0);
      if (!suits(term) || !std::ranges::all_of(ctx.arguments(term), suits)) continue;
      const Valuation values = random.valuation();
      Evaluator evaluate(ctx, values);
      std::vector<Range> ranges;
      for (const Term argument : ctx.arguments(term)) {
        const Sort sort = ctx.sort(argument);
        ranges.push_back(Range::of(sort, evaluate(argument)));
        for (int more = 0; more < round % 3; ++more)
          ranges.back() = ranges.back().join(Range::of(sort, random.value(sort)));
      }
      ASSERT_TRUE(has(range_of(ctx, term, ranges), ctx.sort(term), evaluate(term))) << to_smtlib(ctx, term);
    }
  }
}

TEST_F(Intervals, AFormulaWithASolutionIsNotRefutedAndAModelIsOne) {
  for (const RandomTerms::Options& family : families()) {
    RandomTerms random(ctx, test_seed(), family);
    for (int round = 0; round < test_rounds(300); ++round) {
      const Valuation values = random.valuation();
      Evaluator evaluate(ctx, values);
      std::vector<Term> parts;
      for (int i = 0; i < 4; ++i) {
        const Term part = random.term(Sort::boolean(), 1 + (round % 3));
        parts.push_back(evaluate.holds(part) ? part : ctx.negate(part));
      }
      const Term formula = ctx.all(parts);
      std::vector<Term> variables = variables_of(ctx, formula);
      std::erase_if(variables, [&](Term variable) { return !Range::suits(ctx.sort(variable)); });
      IntervalSearch search(ctx, formula, variables);
      const Answer answer = search.check(5000, budget);
      ASSERT_NE(answer, Answer::Unsat) << to_smtlib(ctx, formula);
      ASSERT_TRUE(answer != Answer::Sat ||
                  Evaluator(ctx, [&](Term variable) { return search.value(variable); }).holds(formula))
          << to_smtlib(ctx, formula);
      const std::vector<Range> hull = search.hull(1000).value();
      for (std::size_t i = 0; i < variables.size(); ++i)
        ASSERT_TRUE(has(hull[i], ctx.sort(variables[i]), values.at(variables[i]))) << to_smtlib(ctx, formula);
    }
  }
}

TEST_F(Intervals, SplittingFindsTheTopOfAParabola) {
  EXPECT_EQ(IntervalSearch(ctx, parabola_exceeds(0.2501)).check(1'000'000, budget), Answer::Unsat);
  EXPECT_EQ(IntervalSearch(ctx, parabola_exceeds(0.2499)).check(1'000'000, budget), Answer::Sat);
  EXPECT_EQ(IntervalSearch(ctx, parabola_exceeds(0.2501)).check(50, budget), Answer::Unknown);
}

TEST_F(Intervals, ASumOfSinglesIsRoundedToASingle) {
  const Term sum = ctx.make(Op::FpAdd, {x, x});
  EXPECT_EQ(range_of(ctx, sum, std::array{Range{1, 2}, Range::point(0x1p-30)}), (Range{1, 2}));
}

TEST_F(Intervals, AnotherRoundingModeOfTheMachineIsRefused) {
  const Term formula = parabola_exceeds(1);
  std::fesetround(FE_UPWARD);
  EXPECT_THROW(IntervalSearch(ctx, formula), Unsupported);
  std::fesetround(FE_TONEAREST);
}

}  // namespace
}  // namespace hone
