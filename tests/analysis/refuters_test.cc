#include "hone/analysis/refinement/refuters.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/core/print.h"
#include "hone/tests/support/workbench.h"

namespace hone {
namespace {

/// One spurious path, on which no two trace checkers agree.
class Refuters : public testing::Test, public test::Workbench {
 public:
  Refuters() {
    const auto step = [&](const char* guard, std::vector<Update> updates = {}, const char* state = "true") {
      path.steps.push_back({Relation(formula(guard), std::move(updates)), formula(state)});
    };
    step("(> noise 7)", {{x, ctx.integer(0)}, {y, ctx.integer(1)}});
    step("(< y 9)", {{x, ctx.add(x, y)}});
    step("(and (> x 5) (> other 3))");
  }

  Refutation refutation(Refuter refuter) {
    return std::get<Refutation>(TraceChecker(*z3, std::move(refuter)).check(path));
  }

  /// The hints at the two inner states.
  void expect_hints(const Refutation& found, const std::string& first, const std::string& second) {
    ASSERT_EQ(found.hints.size(), 4);
    EXPECT_TRUE(equivalent(found.hints[1].formula, first)) << to_text(ctx, found.hints[1].formula);
    EXPECT_TRUE(equivalent(found.hints[2].formula, second)) << to_text(ctx, found.hints[2].formula);
  }

  void expect_newton(refuters::NewtonOptions options, const std::string& first, const std::string& second) {
    expect_hints(refutation(refuters::newton(*z3, options)), first, second);
  }

  Interpolator farkas() { return Interpolator(*z3, {InterpolationMethod::Farkas}); }

  Term x = variable("x");
  Term y = variable("y");
  Term noise = variable("noise");
  Term other = variable("other");
  Path path{kTrue, {}};
};

TEST_F(Refuters, SequenceInterpolationRelatesOnlyWhatMatters) {
  const Refutation found = refutation(refuters::sequence_interpolation(farkas()));
  expect_hints(found, "(<= (+ x y) 1)", "(<= x 1)");
  EXPECT_EQ(found.first_wrong, 1);
}

TEST_F(Refuters, APivotKeepsThePrefixThatAlreadyKnowsEnough) {
  path.steps[0].state = formula("(<= (+ x y) 3)");
  const Refutation found = refutation(refuters::sequence_interpolation(farkas(), refuters::Anchor::Pivot));
  expect_hints(found, "true", "(<= x 3)");
  EXPECT_EQ(found.first_wrong, 2);
}

TEST_F(Refuters, ForwardInterpolationExplainsTheLastReachedState) {
  const Refutation found = refutation(refuters::forward_interpolation(farkas()));
  expect_hints(found, "true", "(<= x 1)");
  EXPECT_EQ(found.first_wrong, 2);
}

TEST_F(Refuters, BackwardInterpolationExplainsTheFirstStateThatLeadsOn) {
  const Refutation found = refutation(refuters::backward_interpolation(farkas()));
  expect_hints(found, "(<= (+ x y) 1)", "true");
  EXPECT_EQ(found.first_wrong, 1);
}

TEST_F(Refuters, AnUnsatCoreNamesVariablesOnly) {
  const Refutation found = refutation(refuters::unsat_core(*z3));
  expect_hints(found, "true", "true");
  EXPECT_THAT(found.hints[1].variables, testing::ElementsAre(x, y));
  EXPECT_THAT(found.hints[2].variables, testing::ElementsAre(x, y));
}

TEST_F(Refuters, CoresOfPreconditionsKeepTheContradictedPart) {
  expect_hints(refutation(refuters::core_of_preconditions(*z3)), "(<= (+ x y) 5)", "(<= x 5)");
}

TEST_F(Refuters, NewtonForward) {
  expect_newton({true, false, false}, "(and (= x 0) (= y 1) (> noise 7))",
                "(and (= x 1) (= y 1) (> noise 7))");
  expect_newton({true, true, false}, "(and (= x 0) (= y 1))", "(and (= x 1) (= y 1))");
  expect_newton({true, false, true}, "(and (= x 0) (= y 1))", "(= x 1)");
}

TEST_F(Refuters, NewtonBackward) {
  expect_newton({false, false, false}, "(or (>= y 9) (<= (+ x y) 5) (<= other 3))",
                "(or (<= x 5) (<= other 3))");
  expect_newton({false, true, false}, "(<= (+ x y) 5)", "(<= x 5)");
  expect_newton({false, false, true}, "(or (>= y 9) (<= (+ x y) 5))", "(<= x 5)");
}

TEST_F(Refuters, NewtonForwardWithBothReductions) {
  // `noise` is live now, but still irrelevant.
  path.steps[2].action = Relation(formula("(and (> x 5) (> noise 3))"));
  expect_newton({true, false, true}, "(and (= x 0) (= y 1) (> noise 7))", "(and (= x 1) (> noise 7))");
  expect_newton({true, true, true}, "(and (= x 0) (= y 1))", "(= x 1)");
}

TEST_F(Refuters, NewtonBackwardWithBothReductions) {
  // `other` is relevant now, but nothing before the last step mentions it.
  path.steps[2].action = Relation(formula("(and (> x other) (> other 3))"));
  expect_newton({false, true, false}, "(or (<= (+ x y) other) (<= other 3))",
                "(or (<= x other) (<= other 3))");
  expect_newton({false, true, true}, "(<= (+ x y) 4)", "(<= x 4)");
}

TEST_F(Refuters, TheFirstThatAnswersIsTaken) {
  const Refuter silent = [](const UnrolledPath& /*path*/) { return std::nullopt; };
  EXPECT_TRUE(std::holds_alternative<Unknown>(TraceChecker(*z3, silent).check(path)));
  expect_hints(refutation(refuters::first_of({silent, refuters::core_of_preconditions(*z3)})),
               "(<= (+ x y) 5)", "(<= x 5)");
}

TEST_F(Refuters, AFeasiblePathGivesItsValues) {
  path.steps[2].action = Relation(formula("(= other (+ x 2))"));
  const auto execution = std::get<Execution<Relation>>(TraceChecker(*z3, nullptr).check(path));
  EXPECT_TRUE(execution.initial.at(other) == Value(3));
}

}  // namespace
}  // namespace hone
