#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/analysis/domains/explicit.h"
#include "hone/checkers/testing/detail/exhaustive.h"
#include "hone/checkers/testing/detail/random_program.h"
#include "hone/solver/backends/backends.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone {
namespace {

using testing::HasSubstr;

class Certifier : public testing::Test, public test::Workbench {
 public:
  /// Each change must turn accepted evidence into rejected evidence.
  template <class Claim>
  void expect_each_rejected(const Form& form, const Claim& claim,
                            const std::vector<std::function<void(Claim&)>>& changes) {
    ASSERT_EQ(judge(form, claim), "accepted");
    for (std::size_t i = 0; i < changes.size(); ++i) {
      Claim tampered = claim;
      changes[i](tampered);
      EXPECT_NE(judge(form, tampered), "accepted") << "change " << i;
    }
  }

  HornSystem evens(const std::string& query) {
    return std::get<HornSystem>(read_model(ctx, Source("test.smt2", R"((declare-fun p (Int) Bool)
        (assert (forall ((n Int)) (=> (= n 0) (p n))))
        (assert (forall ((n Int)) (=> (p n) (p (+ n 2)))))
        (assert (forall ((n Int)) (=> (and (p n) )" + query + ") false)))")));
  }
};

TEST_F(Certifier, SaysWhichObligationAnInvariantFails) {
  const Program program = std::get<Program>(example("counter.cfa"));
  known = program.variables;
  const auto at_loop = [&](const char* text) {
    return judge(program, Program::Invariant{{{1, formula(text)}}});
  };
  EXPECT_EQ(at_loop("(<= x 10)"), "accepted");
  EXPECT_EQ(at_loop("(<= x 11)"), "a path from 'loop' reaches the error location 'overshot'");
  EXPECT_EQ(at_loop("(<= x 9)"), "a path from 'loop' breaks the invariant at 'loop'");
  EXPECT_EQ(at_loop("false"), "a path from 'start' breaks the invariant at 'loop'");
}

TEST_F(Certifier, RejectsTamperedLocationInvariants) {
  using Claim = Program::Invariant;
  const Program program = std::get<Program>(example("counter.cfa"));
  known = program.variables;
  const Term foreign = variable("foreign", Sort::boolean());
  expect_each_rejected<Claim>(
      program, {{{1, formula("(<= x 10)")}}},
      {[](Claim& claim) { claim.at.clear(); }, [](Claim& claim) { claim.at = {{0, kFalse}, {1, kFalse}}; },
       [](Claim& claim) { claim.at = {{1, kTrue}, {2, kTrue}}; }, [](Claim& claim) { claim.at[7] = kTrue; },
       [&](Claim& claim) { claim.at[1] = program.variables[0].term; },
       [&](Claim& claim) { claim.at[1] = ctx.all({claim.at[1], ctx.eq(foreign, foreign)}); }});
}

TEST_F(Certifier, RejectsTamperedRuns) {
  using Claim = hone::Run;
  const Program program = cfa(R"(var x : int  var b : bv[2]  init loc a  loc l  error loc e
      a -> l { assume x = 1  havoc b }  l -> l { x := x + 1 }  l -> e { assume x = 2 and b = 2'd3 })");
  expect_each_rejected<Claim>(
      program, {{1, 0}, {{0, {3}}, {1, {}}, {2, {}}}},
      {[](Claim& run) { run.initial[0] = 2; }, [](Claim& run) { run.initial[1] = 4; },
       [](Claim& run) { run.initial.pop_back(); }, [](Claim& run) { run.steps[0].choices = {2}; },
       [](Claim& run) { run.steps[0].choices = {7}; }, [](Claim& run) { run.steps[1].choices = {0}; },
       [](Claim& run) { run.steps[1].edge = 9; }, [](Claim& run) { run.steps.pop_back(); },
       [](Claim& run) { run.steps.erase(run.steps.begin() + 1); },
       [](Claim& run) { run = {{2, 3}, {{2, {}}}}; }});
}

TEST_F(Certifier, RejectsTamperedEvidenceForATransitionSystem) {
  const Term x = variable("x");
  TransitionSystem system{known,
                          formula("(= x 0)"),
                          {{Stmt::assign(x, term("(+ x 1)"))}},
                          formula("(< x 3)"),
                          formula("(= x 2)")};
  using Trace = hone::Run;
  expect_each_rejected<Trace>(
      system, {{0}, {{0, {}}, {0, {}}}},
      {[](Trace& run) { run = {{2}, {}}; }, [](Trace& run) { run.steps.pop_back(); }});
  system.bad = formula("(= x 3)");
  EXPECT_NE(judge(system, Trace{{0}, {{0, {}}, {0, {}}, {0, {}}}}), "accepted") << "it leaves the constraint";
  system.bad = formula("(< x 0)");
  const auto invariant = [&](const char* text) {
    return judge(system, TransitionSystem::Invariant{formula(text)});
  };
  EXPECT_EQ(invariant("(<= 0 x 2)"), "accepted");
  EXPECT_THAT(invariant("(<= 1 x)"), HasSubstr("at the start"));
  EXPECT_THAT(invariant("(<= 0 x 1)"), HasSubstr("breaks the invariant"));
  EXPECT_THAT(invariant("true"), HasSubstr("does not imply the property"));
}

TEST_F(Certifier, RejectsTamperedDerivations) {
  using Claim = HornSystem::Counterexample;
  expect_each_rejected<Claim>(
      evens("(= n 2)"), {{}, {{0, {0}, {}}, {1, {0}, {0}}, {2, {2}, {1}}}},
      {[](Claim& claim) { claim.steps[0].values = {2}; }, [](Claim& claim) { claim.steps[2].premises = {0}; },
       [](Claim& claim) { claim.steps[1].premises = {1}; },
       [](Claim& claim) { claim.steps[2].premises.clear(); }, [](Claim& claim) { claim.steps[1].clause = 3; },
       [](Claim& claim) { claim.steps.pop_back(); }, [](Claim& claim) { claim.steps.clear(); }});
}

TEST_F(Certifier, RejectsTamperedDefinitions) {
  using Claim = HornSystem::Invariant;
  const HornSystem system = evens("(< n 0)");
  const Term n = system.predicates[0].parameters[0];
  const Term zero = ctx.integer(0);
  expect_each_rejected<Claim>(
      system, {{ctx.le(zero, n)}},
      {[](Claim& claim) { claim.definitions = {kTrue}; }, [](Claim& claim) { claim.definitions = {kFalse}; },
       [](Claim& claim) { claim.definitions.clear(); },
       [&](Claim& claim) { claim.definitions = {ctx.eq(n, zero)}; }});
  EXPECT_THAT(judge(system, hone::Run()), HasSubstr("another kind of model"));
}

TEST_F(Certifier, AcceptsNoInvariantOfAnUnsafeProgram) {
  for (int round = 0; round < test_rounds(40); ++round) {
    const Program program = random_program(round);
    if (!detail::can_reach_error(ctx, program)) continue;
    for (int mask = 0; mask < 4; ++mask) {
      Program::Invariant claim;
      for (LocationId at = 1; at < program.locations.size(); ++at)
        claim.at[at] = Term::truth(((mask >> (at % 2)) & 1) == 1);
      EXPECT_NE(judge(program, claim), "accepted") << detail::listing(ctx, program);
    }
  }
}

TEST_F(Certifier, TheSolverThatDidNotSearchChecks) {
  if (backend_names().size() < 2) GTEST_SKIP() << "this build has one solver";
  EXPECT_EQ(verify(example("counter.cfa")).certified_by, "cvc5");
  EXPECT_EQ(verify(example("counter.cfa"), {{"solver", "z3"}}).certified_by, "cvc5");
  EXPECT_EQ(verify(example("counter.cfa"), {{"solver", "cvc5"}}).certified_by, "z3");
}

struct Unsound : ExplicitDomain {
  using ExplicitDomain::ExplicitDomain;
  static void post(const State& /*state*/, const Relation& /*action*/, const Prec& /*precision*/,
                   Sink<State> /*out*/) {}
};

TEST_F(Certifier, AnUnsoundDomainGivesUnknownAndIsCounted) {
  const Report report = verify(example("crossing.xsts"), {{"refinement", "ucb"}},
                               {.domain = [](Backend& backend) { return AnyDomain(Unsound(backend)); }});
  EXPECT_EQ(report.verdict, Verdict::Unknown);
  EXPECT_FALSE(report.certified);
  EXPECT_EQ(report.rejections.size(), 1);
  EXPECT_THAT(report.reason, HasSubstr("'safe' was proposed but not confirmed"));
}

}  // namespace
}  // namespace hone
