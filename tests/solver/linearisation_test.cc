#include "hone/solver/linearisation.h"

#include <gtest/gtest.h>

#include "hone/core/print.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone::test {
namespace {

class Algebra : public testing::Test, public Workbench {
 public:
  Algebra() {
    for (const char* name : {"a", "b", "c", "x", "y"}) variable(name);
  }

  Answer check(const std::string& text) { return Linearisation(*z3).check(formula(text)); }
};

TEST_F(Algebra, MultipliesOutOnEachBranch) {
  EXPECT_EQ(check("(distinct (* (+ a b) (- a b)) (- (* a a) (* b b)))"), Answer::Unsat);
  EXPECT_EQ(check("(distinct (* (ite (< a b) a b) (ite (< a b) b a)) (* a b))"), Answer::Unsat);
  EXPECT_EQ(check("(distinct (* (+ a b) (+ a b)) (+ (* a a) (* b b)))"), Answer::Sat);
}

TEST_F(Algebra, MultipliesEquationsAndBoundsThatMeet) {
  EXPECT_EQ(check("(and (= a (* x y)) (distinct (* a c) (* x (* y c))))"), Answer::Unsat);
  EXPECT_EQ(check("(and (<= a (+ b 1)) (> a b) (distinct (* a c) (+ (* b c) c)))"), Answer::Unsat);
}

TEST_F(Algebra, KnowsDivisionAndWrapAround) {
  EXPECT_EQ(check("(and (= (mod y 2) 1) (distinct (* x y) (+ x (* 2 x (div (- y 1) 2)))))"), Answer::Unsat);
  EXPECT_EQ(check("(distinct (mod (* (mod a 256) b) 256) (mod (* a b) 256))"), Answer::Unsat);
  EXPECT_EQ(check("(and (> b 0) (distinct a (+ (* b (div a b)) (mod a b))))"), Answer::Unsat);
}

TEST_F(Algebra, RefutesNoFormulaThatHasASolution) {
  RandomTerms random(ctx, test_seed(), {{Sort::boolean(), Sort::integer()}, false, [](Op op) {
                                          return op != Op::Forall && op != Op::Exists;
                                        }});
  for (int round = 0; round < test_rounds(100); ++round) {
    const Valuation values = random.valuation();
    Evaluator evaluate(ctx, values);
    // With each variable and each term fixed, any false lemma is likely to show.
    std::vector<Term> parts;
    const auto fix = [&](Term term) {
      parts.push_back(ctx.eq(term, ctx.constant(ctx.sort(term), evaluate(term))));
    };
    for (const Op op : {Op::Mul, Op::Mul, round % 2 == 0 ? Op::Mod : Op::IntDiv})
      fix(random.application(op, 2));
    for (const Term each : variables_of(ctx, ctx.all(parts))) fix(each);
    ASSERT_NE(Linearisation(*z3).check(ctx.all(parts), 3), Answer::Unsat) << to_smtlib(ctx, ctx.all(parts));
  }
}

}  // namespace
}  // namespace hone::test
