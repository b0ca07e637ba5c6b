#include "hone/checkers/prover.h"

#include <random>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/checkers/testing/detail/exhaustive.h"
#include "hone/checkers/testing/detail/random_program.h"
#include "hone/core/interpreter.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone {
namespace {

using Status = Finding::Status;

class ProverTest : public testing::Test, public test::Workbench {
 public:
  Program program = cfa(R"(var n : int  var i : int  var total : int  init loc a  loc l  loc done
      a -> l { i := 0  total := 0 }  l -> l { assume i < n  i := i + 1  total := total + 2 }  l -> done { assume i >= n })");
  Term n = program.variables[0].term;
  LocationId done = 2;
  Prover prover{session, {{"timeout", "20"}}};
};

TEST_F(ProverTest, TheEnumeratorComesFirstAndNeedsNoSolver) {
  const Finding finding = prover.prove(formula("(<= 10 n 200)"), formula("(<= (* n 2) 300)"));
  EXPECT_EQ(finding.status, Status::Violated);
  EXPECT_EQ(finding.witness.at(n), 199);
  EXPECT_EQ(finding.classes.at(n), witness::ValueClass::NearMax);
  EXPECT_EQ(session.stats.counts["solver.simplex.calls"] + session.stats.counts["solver.z3.calls"], 0);
}

TEST_F(ProverTest, TheSolverFindsWhatIsNoEdge) {
  const Finding finding =
      prover.prove(formula("(<= 0 n 100)"), formula("(not (and (= (mod n 11) 7) (= (mod n 13) 10)))"));
  EXPECT_EQ(finding.status, Status::Violated);
  EXPECT_EQ(finding.witness.at(n), 62);
  EXPECT_THAT(finding.classes, testing::IsEmpty());
}

TEST_F(ProverTest, SaysWhenAProofIsVacuous) {
  const Finding real = prover.prove(formula("(< i n)"), formula("(< (- i 1) n)"));
  EXPECT_EQ(real.status, Status::Proven);
  EXPECT_FALSE(real.vacuous);
  const Finding empty = prover.prove(formula("(and (< i n) (< n i))"), kFalse);
  EXPECT_EQ(empty.status, Status::Proven);
  EXPECT_TRUE(empty.vacuous);
  EXPECT_TRUE(prover.prove(program, formula("(< 3 n 4)"), done, kFalse).vacuous);
}

TEST_F(ProverTest, InfersAnInvariantAndGivesARunOfTheProgram) {
  const Term twice = formula("(= total (* 2 n))");
  EXPECT_EQ(prover.prove(program, formula("(>= n 0)"), done, twice).status, Status::Proven);
  for (const Term obligation : {twice, formula("(distinct total 14)")}) {
    const Finding finding = prover.prove(program, kTrue, done, obligation);
    ASSERT_EQ(finding.status, Status::Violated);
    Program ending = program;
    ending.locations[done].error = true;
    Valuation last;
    EXPECT_EQ(
        replay(ctx, ending, finding.run.value(), [&](std::size_t, const Valuation& state) { last = state; }),
        std::nullopt);
    EXPECT_FALSE(Evaluator(ctx, last).holds(obligation));
  }
}

TEST_F(ProverTest, NoWitnessIsNoProof) {
  EXPECT_EQ(prover.attack(program, {}, kTrue, 100).status, Status::Unknown);
  session.budget.cancel();
  const Finding finding = prover.prove(kTrue, formula("(<= n (+ n 1))"));
  EXPECT_EQ(finding.status, Status::Unknown);
  EXPECT_EQ(finding.reason, "interrupted");
}

TEST_F(ProverTest, AgreesWithBruteForce) {
  std::mt19937_64 random(test_seed());
  for (int round = 0; round < test_rounds(30); ++round) {
    const Program drawn = detail::random_program(ctx, detail::random_decisions(random()));
    const Finding finding = prover.prove(drawn);
    EXPECT_EQ(finding.status, detail::can_reach_error(ctx, drawn) ? Status::Violated : Status::Proven)
        << detail::listing(ctx, drawn);
    EXPECT_THAT(finding.rejections, testing::IsEmpty());
  }
}

}  // namespace
}  // namespace hone
