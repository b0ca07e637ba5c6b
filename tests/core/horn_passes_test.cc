// That each pass does its job. horn_lifts_test.cc shows that it does no harm.

#include "hone/core/passes/horn_passes.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/core/applications.h"
#include "hone/core/passes/array_cells.h"
#include "hone/tests/support/workbench.h"

namespace hone::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

class HornPasses : public testing::Test, public Workbench {
 public:
  /// Normalised clauses over the variables x, y and z.
  HornSystem clauses(std::string text, const std::vector<std::string>& implications) {
    for (const std::string& each : implications)
      text += "(assert (forall ((x Int) (y Int) (z Int)) (=> " + each + ")))";
    return normalise(ctx, horn(text), budget).form;
  }

  /// Each clause as `p/2 q/1 -> false`.
  static std::vector<std::string> outline(const HornSystem& system) {
    const auto name = [&](const HornSystem::Application& of) {
      return absl::StrCat(system.predicates[of.predicate].name, "/", of.arguments.size());
    };
    std::vector<std::string> lines;
    for (const HornSystem::Clause& clause : system.clauses) {
      std::string& line = lines.emplace_back();
      for (const HornSystem::Application& premise : clause.body) line += name(premise) + " ";
      line += "-> " + (clause.head ? name(*clause.head) : "false");
    }
    return lines;
  }

  const Budget& budget = session.budget;
  const std::string p_and_q = "(declare-fun p (Int) Bool) (declare-fun q (Int) Bool)";
};

TEST_F(HornPasses, NormalisingGivesBodiesTheirOwnVariablesAndDropsWhatIsUseless) {
  const HornSystem system =
      clauses("(declare-fun p (Int Int Int) Bool)",
              {"(and (p x x (+ x 1)) (= y (* 2 x))) (p y y y)", "(p x y z) (p x y z)", "(< x x) (p x y z)"});
  ASSERT_THAT(outline(system), ElementsAre("p/3 -> p/3"));
  const HornSystem::Clause& clause = system.clauses[0];
  EXPECT_EQ(clause.variables.size(), 3);
  EXPECT_THAT(clause.body[0].arguments, testing::UnorderedElementsAreArray(clause.variables));
}

TEST_F(HornPasses, NormalisingMakesConstantsArguments) {
  HornSystem system = horn("(declare-fun p (Int) Bool) (assert (p 0))");
  system.constants.push_back({ctx.variable("c", Sort::integer())});
  const HornSystem result = normalise(ctx, system, budget).form;
  EXPECT_THAT(outline(result), ElementsAre("-> p/2"));
  EXPECT_TRUE(result.constants.empty());
}

TEST_F(HornPasses, SlicingDropsWhatNoQueryNeeds) {
  const HornSystem system = clauses(p_and_q, {"(> x 0) (p x)", "(p x) (q x)", "(and (p x) (< x 0)) false"});
  EXPECT_THAT(outline(slice(ctx, system, budget).form), ElementsAre("-> p/1", "p/1 -> false"));
}

TEST_F(HornPasses, PropagationDropsConstantAndEqualArgumentsAndWhatTheyRuleOut) {
  const HornSystem system =
      clauses("(declare-fun p (Int Int Int) Bool) (declare-fun q (Int) Bool)",
              {"(> x 0) (p x x 7)", "(p x y z) (p (+ x 1) (+ y 1) z)", "(and (p x y z) (= z 8)) (q x)",
               "(q x) false", "(and (p x y z) (< y 0)) false"});
  EXPECT_THAT(outline(propagate_constants(ctx, system, budget).form),
              ElementsAre("-> p/1", "p/1 -> p/1", "p/1 -> false"));
}

TEST_F(HornPasses, AnArgumentIsUnusedUnlessItFlowsIntoAConstraint) {
  const HornSystem system =
      clauses("(declare-fun p (Int Int Int) Bool)",
              {"true (p 0 0 0)", "(p x y z) (p (+ x y) (+ y 1) (+ z x))", "(and (p x y z) (< x 0)) false"});
  EXPECT_THAT(outline(drop_unused_arguments(ctx, system, budget).form),
              ElementsAre("-> p/2", "p/2 -> p/2", "p/2 -> false"));
}

TEST_F(HornPasses, InliningLeavesOnePredicateOfALoop) {
  const HornSystem system =
      clauses(p_and_q, {"true (p 0)", "(p x) (q (+ x 1))", "(q x) (p (+ x 1))", "(and (p x) (< x 0)) false"});
  EXPECT_THAT(outline(inline_predicates(ctx, system, budget).form),
              ElementsAre("-> p/1", "p/1 -> p/1", "p/1 -> false"));
}

TEST_F(HornPasses, ParallelClausesMergeButLoopsStayApart) {
  const HornSystem system = clauses(
      p_and_q, {"(and (p x) (> x 0)) (q x)", "(p y) (q (- y))", "(q x) (q (+ x 1))", "(q x) (q (+ x 2))"});
  EXPECT_THAT(outline(merge_parallel_clauses(ctx, system, budget).form),
              UnorderedElementsAre("p/1 -> q/1", "q/1 -> q/1", "q/1 -> q/1"));
}

TEST_F(HornPasses, ReversingTurnsLinearClausesRound) {
  const HornSystem system =
      clauses(p_and_q, {"true (p 0)", "(p x) (q (+ x 1))", "(and (q x) (< x 0)) false"});
  EXPECT_THAT(outline(reverse(ctx, system, budget).form),
              ElementsAre("p/1 -> false", "q/1 -> p/1", "-> q/1"));
  EXPECT_THROW(reverse(ctx, clauses(p_and_q, {"(and (p x) (q y)) false"}), budget), Unsupported);
}

TEST_F(HornPasses, AnAssumedInvariantConstrainsEachUse) {
  const HornSystem system = clauses("(declare-fun p (Int) Bool)", {"true (p 0)", "(p x) (p (+ x 1))"});
  const Term natural = formula("(>= x1 0)");
  const HornSystem::Clause loop = assume_invariant(ctx, system, {{natural}}, budget).form.clauses.at(1);
  EXPECT_TRUE(entails(loop.constraint, applied(ctx, system, loop.body[0], natural)));
}

TEST_F(HornPasses, ArrayCellsProveAnInitialisationLoopWithAQuantifiedModel) {
  const auto filling = [&](const std::string& end) {
    const std::string all = "(assert (forall ((a (Array Int Int)) (i Int) (n Int) (k Int)) ";
    return horn("(declare-fun p ((Array Int Int) Int Int) Bool)" + all + "(p a 0 n)))" + all +
                "(=> (and (p a i n) (< i n)) (p (store a i 7) (+ i 1) n))))" + all +
                "(=> (and (p a i n) (>= i n) (<= 0 k) (< k " + end + ")) (= (select a k) 7))))");
  };
  const Options options{{"engine", "pdr"}, {"array-cells", "on"}};
  const Report report = verify(filling("n"), options);
  ASSERT_EQ(report.verdict, Verdict::Safe) << report.reason;
  const Term model = std::get<HornSystem::Invariant>(report.evidence.value()).definitions[0];
  EXPECT_TRUE(
      std::ranges::any_of(subterms(ctx, {&model, 1}), [&](Term term) { return ctx.op(term) == Op::Forall; }));
  const Report failed = verify(filling("(+ n 1)"), options);
  EXPECT_THAT(failed.reason, HasSubstr("more than one element"));
  EXPECT_EQ(failed.unconfirmed, std::nullopt) << "a derivation over cells may be spurious";
}

}  // namespace
}  // namespace hone::test
