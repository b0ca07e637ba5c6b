#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/core/expansion.h"
#include "hone/core/interpreter.h"
#include "hone/core/print.h"
#include "hone/core/tape.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Optional;
using Derivation = HornSystem::Counterexample;

class Repetitions : public testing::Test, public Workbench {
 public:
  /// The choices of its loop are 1, 2, 3, ... and 1, 3, 6, ...
  Program sums = cfa(R"(var i : int  var s : int  var t : int  init loc a  loc l  loc m  error loc e
      a -> l { i := 0  s := 0 }  l -> m { havoc t  assume t = i + 1  i := t }
      m -> l { havoc t  assume t = s + i  s := t }  l -> e { assume s = 5050 })");
  hone::Run run{{0, 0, 0},
                {{0, {}}, {1, {1}}, {2, {1}}, {1, {2}}, {2, {3}}, {1, {3}}, {2, {6}}, {3, {}}},
                {{1, 2, 3, 100}}};

  HornSystem evens = horn(R"((declare-fun p (Int) Bool) (assert (p 0))
      (assert (forall ((n Int)) (=> (p n) (p (+ n 2))))) (assert (forall ((n Int)) (=> (and (p n) (= n 200)) false))))");
  Derivation derivation{{}, {{0, {}, {}}, {1, {0}, {0}}, {1, {2}, {1}}, {2, {200}, {2}}}, {{1, 1, 2, 100}}};

  Fault with(std::vector<Repetition> loops) {
    return replay(ctx, sums, {run.initial, run.steps, std::move(loops)});
  }
};

TEST_F(Repetitions, NumbersFollowThePolynomialOfLeastDegree) {
  const std::vector<std::vector<Value>> written{{7, 1, 0, 0}, {7, -2, 1, 1}, {7, -5, 4, 8}, {7, -8, 9, 27}};
  const std::vector<Repetition> loops{{0, 1, 4, 20}};
  std::int64_t n = 0;
  const auto visit = [&](const detail::ExpandedStep& step) {
    EXPECT_THAT(step.values, ElementsAre(7, 1 - (3 * n), n * n, n * n * n));
    ++n;
    return Fault();
  };
  EXPECT_EQ(
      detail::expand(4, loops, [&](std::size_t i) { return std::span(written[i]); }, visit), std::nullopt);
  EXPECT_EQ(n, 20);
}

TEST_F(Repetitions, StepsAreCountedAsTheyAreVisited) {
  const std::vector<Repetition> loops{{1, 2, 2, 5}, {5, 1, 1, 3}, {7, 3, 1, 1}};
  std::vector<std::size_t> order;
  const auto visit = [&](const detail::ExpandedStep& step) {
    EXPECT_EQ(step.index, order.size());
    EXPECT_EQ(detail::written_index(step.index, loops), step.written);
    order.push_back(step.written);
    return Fault();
  };
  EXPECT_EQ(detail::expand(
                10, loops, [](std::size_t /*i*/) { return std::span<const Value>(); }, visit),
            std::nullopt);
  EXPECT_THAT(order, ElementsAre(0, 1, 2, 3, 4, 3, 4, 3, 4, 3, 4, 5, 5, 5, 6, 7, 8, 9));
  EXPECT_EQ(detail::expanded_count(10, loops), order.size());
}

TEST_F(Repetitions, EveryRoundOfARunIsReplayed) {
  EXPECT_EQ(replay(ctx, sums, run), std::nullopt);
  EXPECT_THAT(with({{1, 2, 3, 99}}), Optional(HasSubstr("step 200: an assumption")));
  EXPECT_THAT(with({{1, 2, 3, 101}}), Optional(HasSubstr("step 204: an assumption")));
  EXPECT_THAT(with({{3, 2, 2, 99}}), Optional(HasSubstr("step 9: an assumption"))) << "a line is no parabola";
  EXPECT_THAT(with({{6, 1, 1, 99}}), Optional(HasSubstr("step 8: its edge does not leave")));
}

TEST_F(Repetitions, AValueThatLeavesItsSortIsAFault) {
  const Program program = cfa(R"(var b : bv[2]  var n : int  init loc a  error loc e
      a -> a { havoc b  n := n + 1 }  a -> e { assume n > 3 })");
  const auto rounds = [&](std::uint64_t count) {
    return replay(ctx, program, {{0, 0}, {{0, {0}}, {0, {1}}, {1, {}}}, {{0, 1, 2, count}}});
  };
  EXPECT_EQ(rounds(4), std::nullopt);
  EXPECT_THAT(rounds(5), Optional(HasSubstr("step 5: a choice is not of sort")));
}

TEST_F(Repetitions, TheConstraintOfASystemHoldsInUnwrittenRoundsToo) {
  TransitionSystem system = sts("var x : int  initial x = 0  transition x' = x + 1", "x < 50");
  const hone::Run counting{{0}, {{0, {1}}, {0, {2}}}, {{0, 1, 2, 50}}};
  EXPECT_EQ(replay(ctx, system, counting), std::nullopt);
  system.constraint = formula("(distinct x 25)");
  EXPECT_THAT(replay(ctx, system, counting), Optional(HasSubstr("step 25: ")));
}

TEST_F(Repetitions, IllFormedOnesAreFaults) {
  constexpr std::uint32_t huge = std::numeric_limits<std::uint32_t>::max();
  for (const Repetition loop : {Repetition{1, 0, 3, 100},
                                {1, 2, 0, 100},
                                {1, 2, 3, 2},
                                {3, 2, 3, 100},
                                {huge, 1, 1, 9},
                                {1, huge, 2, 9},
                                {2, huge, huge, huge}})
    EXPECT_EQ(with({loop}), "a repetition does not fit the steps");
  EXPECT_EQ(with({{1, 2, 2, 9}, {3, 2, 2, 9}}), "a repetition does not fit the steps");
  EXPECT_EQ(with({{5, 2, 1, 9}, {1, 2, 1, 9}}), "a repetition does not fit the steps");
  EXPECT_EQ(with({{0, 1, 2, 9}}), "the rounds of a repetition differ");
}

TEST_F(Repetitions, TooManyStepsToCountAreRefusedBeforeTheFirst) {
  for (const std::uint64_t rounds : {std::uint64_t{1} << 62, std::uint64_t{1} << 63, ~std::uint64_t{0}}) {
    run.repetitions[0].rounds = rounds;
    EXPECT_THROW(
        replay(ctx, sums, run, [](std::size_t done, const Valuation& /*state*/) { ASSERT_EQ(done, 0); }),
        Unsupported);
    EXPECT_EQ(validate(sums, run).status, Certification::Status::Undecided);
  }
  derivation.repetitions[0].rounds = Repetition::kMaxSteps;
  EXPECT_THROW(replay(ctx, evens, derivation), Unsupported);
}

TEST_F(Repetitions, EveryRoundOfADerivationIsReplayed) {
  EXPECT_EQ(replay(ctx, evens, derivation), std::nullopt);
  const auto after = [&](auto change) {
    Derivation tampered = derivation;
    change(tampered);
    return replay(ctx, evens, tampered);
  };
  EXPECT_THAT(after([](Derivation& d) { d.repetitions[0].rounds = 99; }),
              Optional(HasSubstr("step 101: a premise")));
  EXPECT_THAT(after([](Derivation& d) { d.repetitions[0] = {2, 1, 1, 99}; }),
              Optional(HasSubstr("step 4: a premise")));
  EXPECT_THAT(after([](Derivation& d) { d.steps[3].premises = {1}; }),
              Optional(HasSubstr("step 102: a premise")));
  EXPECT_THAT(after([](Derivation& d) { d.steps[2].premises = {2}; }),
              Optional(HasSubstr("step 3: a premise")));
  EXPECT_THAT(after([](Derivation& d) { d.steps.pop_back(); }), Optional(HasSubstr("does not derive false")));
}

TEST_F(Repetitions, ATapeAgreesWithTheEvaluatorEachTimeItRuns) {
  const std::vector<Term> inputs{variable("u"), variable("v")};
  const std::vector<Term> outputs{term("(ite (< u v) (div u v) (* u (mod v 3)))"), inputs[1], ctx.integer(4),
                                  formula("(and (> v 0) (exists ((b Bool)) (and b (= b (< u 1)))))"),
                                  term("(select (store ((as const (Array Int Int)) 5) u v) 1)")};
  detail::Tape tape(ctx, inputs, outputs);
  for (std::int64_t n = 0; n < 25; ++n) {
    const Valuation values{{inputs[0], tape.input(0) = (n / 5) - 2},
                           {inputs[1], tape.input(1) = (n % 5) - 2}};
    tape.run();
    for (std::size_t i = 0; i < outputs.size(); ++i)
      EXPECT_EQ(tape.output(i), Evaluator(ctx, values)(outputs[i]));
  }
}

TEST_F(Repetitions, ATapeAgreesWithTheEvaluatorOnWordsAndPastThem) {
  const Sort row = ctx.array_sort(Sort::integer(), Sort::integer());
  RandomTerms random(ctx, test_seed(),
                     {.sorts = {Sort::boolean(), Sort::integer(), Sort::real(), row},
                      .allows = [](Op op) { return op != Op::Store && op != Op::ConstArray; }});
  for (int round = 0; round < test_rounds(2000); ++round) {
    const std::vector<Term> outputs{random.term(Sort::integer(), 3), random.term(Sort::boolean(), 2)};
    const std::vector<Term> inputs = variables_of(ctx, outputs);
    detail::Tape tape(ctx, inputs, outputs);
    for (int trial = 0; trial < 4; ++trial) {
      const Valuation values = random.valuation();
      for (std::size_t i = 0; i < inputs.size(); ++i) tape.input(i) = values.at(inputs[i]);
      tape.run();
      for (std::size_t i = 0; i < outputs.size(); ++i)
        ASSERT_EQ(tape.output(i), Evaluator(ctx, values)(outputs[i])) << to_text(ctx, outputs[i]);
    }
  }
}

}  // namespace
}  // namespace hone::test
