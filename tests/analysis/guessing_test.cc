#include "hone/analysis/invariants/guessing.h"

#include <gtest/gtest.h>

#include "hone/core/passes/horn_passes.h"
#include "hone/core/print.h"
#include "hone/tests/support/random_horn.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone::test {
namespace {

class GuessedInvariants : public testing::Test, public Workbench {
 public:
  /// Guesses, and has the certifier confirm that all clauses but the queries hold.
  Term guess(const HornSystem& read, Guessing kind) {
    HornSystem system = normalise(ctx, read, session.budget).form;
    const HornSystem::Invariant found = InvariantSearch(*z3, system, kind).run();
    std::erase_if(system.clauses, [](const HornSystem::Clause& clause) { return !clause.head; });
    EXPECT_EQ(judge(system, found), "accepted");
    return found.definitions.at(0);
  }
};

TEST_F(GuessedInvariants, IncludeEquationsBoundsAndCongruences) {
  const Term found = guess(horn(R"((declare-fun p (Int Int Int Bool) Bool) (assert (p 0 5 1 true))
      (assert (forall ((x Int) (y Int) (z Int) (b Bool)) (=> (and (p x y z b) (< x 100)) (p (+ x 1) (+ y 3) z b))))
      (assert (forall ((x Int) (y Int) (z Int) (b Bool)) (=> (p x y z b) (p x y (- z 4) b)))))"),
                           Guessing::Plain);
  EXPECT_TRUE(equivalent(found, "(and x4 (= x2 (+ 5 (* 3 x1))) (<= 0 x1 100) (<= x3 1) (= (mod x3 4) 1))"))
      << to_text(ctx, found);
}

TEST_F(GuessedInvariants, TellTwoPhasesApartOnlyByCases) {
  const HornSystem system = horn(R"((declare-fun p (Int Int) Bool) (assert (p 0 5000))
      (assert (forall ((x Int) (y Int)) (=> (p x y) (p (+ x 1) (ite (>= x 5000) (+ y 1) y))))))");
  const Term phases = formula("(= x2 (ite (< x1 5000) 5000 x1))");
  EXPECT_TRUE(entails(guess(system, Guessing::Cases), phases));
  EXPECT_FALSE(entails(guess(system, Guessing::Plain), phases));
}

TEST_F(GuessedInvariants, AreInductiveOnRandomSystems) {
  std::mt19937_64 random(test_seed());
  for (int round = 0; round < test_rounds(20) && !HasFailure(); ++round)
    guess(random_horn(ctx, random(), {.arrays = round % 3 == 0}),
          round % 2 == 0 ? Guessing::Plain : Guessing::Cases);
}

}  // namespace
}  // namespace hone::test
