#include <gtest/gtest.h>

#include "hone/checkers/testing/detail/exhaustive.h"
#include "hone/checkers/testing/detail/random_program.h"
#include "hone/core/passes/blocks.h"
#include "hone/core/passes/conversions.h"
#include "hone/core/passes/dead_variables.h"
#include "hone/solver/interpolation.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone {
namespace {

class Passes : public testing::Test, public test::Workbench {
 public:
  /// The result of the pass has the verdict of brute force, and its evidence lifts to evidence for the input.
  template <class Pass>
  void check_on_random_programs(Pass pass) {
    Interpolator interpolator(*z3, {InterpolationMethod::Projection});
    Verifier checker(session);
    for (int round = 0; round < test_rounds(30); ++round) {
      const Program program = random_program(round);
      SCOPED_TRACE(detail::listing(ctx, program));
      const auto result = pass(program);
      using To = decltype(result.form);
      const Report report = checker.check(result.form);
      ASSERT_EQ(report.verdict, detail::can_reach_error(ctx, program) ? Verdict::Unsafe : Verdict::Safe)
          << report.reason;
      const Evidence lifted =
          report.verdict == Verdict::Unsafe
              ? Evidence(result.lift.counterexample(std::get<typename To::Counterexample>(*report.evidence)))
              : result.lift.invariant(std::get<typename To::Invariant>(*report.evidence),
                                      [&](Term a, Term b) { return interpolator.binary(a, b); });
      const Certification outcome = checker.validate(program, lifted);
      ASSERT_EQ(outcome.status, Certification::Status::Accepted) << outcome.detail;
    }
  }

  auto blocks(const Program& program, Encoding encoding) {
    return to_blocks(ctx, program, encoding, session.budget);
  }
};

TEST_F(Passes, LargeBlocks) {
  check_on_random_programs([&](const Program& program) { return blocks(program, Encoding::LargeBlock); });
}

TEST_F(Passes, ForgettingDeadVariables) {
  check_on_random_programs([&](const Program& program) {
    return blocks(program, Encoding::LargeBlock).then([&](const Program& large) {
      return forget_dead_variables(ctx, large);
    });
  });
}

TEST_F(Passes, ToATransitionSystemAndBack) {
  check_on_random_programs([&](const Program& program) { return to_transition_system(ctx, program); });
}

TEST_F(Passes, ToHornClausesAndBack) {
  check_on_random_programs(
      [&](const Program& program) { return to_horn_system(ctx, program, session.budget); });
}

TEST_F(Passes, LargeBlocksMergeBranchesAsWellAsChains) {
  const Program program = cfa(R"(var x : int  init loc a  loc head  loc b  loc c  loc idle  error loc e
      a -> head { x := 0 }  head -> b { assume x < 5 }  head -> c { assume x > 2 }
      b -> c { x := x + 1 }  c -> head { x := x + 1 }  c -> idle  head -> e { assume x < 0 })");
  EXPECT_EQ(blocks(program, Encoding::LargeBlock).form.edges.size(), 3);
  EXPECT_EQ(blocks(program, Encoding::SingleBlock).form.edges.size(), 6);
}

TEST_F(Passes, AnInvariantLiftsToTheHeadOfALoopThatWasImpossible) {
  const Program program = cfa(R"(var x : int  init loc a  loc head  error loc e
      a -> head { x := 0 }  head -> head { assume false }  head -> e { assume x = 1 })");
  const auto lifted = blocks(program, Encoding::LargeBlock).lift.invariant({}, nullptr);
  EXPECT_EQ(validate(program, lifted).status, Certification::Status::Accepted);
}

TEST_F(Passes, ACounterThatNoGuardReadsDoesNotMakeTheSearchInfinite) {
  const Program program = cfa(R"(var on : bool  var count : int  init loc a  loc head  error loc e
      a -> head { on := true  count := 0 }  head -> head { count := count + 1 }  head -> e { assume not on })");
  const Report report = verify(program, {{"domain", "expl"}, {"initprec", "allvars"}, {"max-nodes", "10"}});
  EXPECT_EQ(report.verdict, Verdict::Safe) << report.reason;
}

}  // namespace
}  // namespace hone
