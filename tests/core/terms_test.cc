#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/core/linear.h"
#include "hone/core/print.h"
#include "hone/core/simplifier.h"
#include "hone/core/specialise.h"
#include "hone/core/unroller.h"
#include "hone/tests/support/printers.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

class Terms : public testing::Test, public test::Workbench {
 public:
  Term x = variable("x");
  Term y = variable("y");
  Term p = variable("p", Sort::boolean());
};

TEST_F(Terms, EqualSyntaxIsOneTermButANameMakesNoVariable) {
  EXPECT_EQ(ctx.add(x, ctx.integer(1)), ctx.add(x, ctx.integer(1)));
  EXPECT_NE(ctx.add(x, y), ctx.add(y, x));
  EXPECT_NE(ctx.variable("x", Sort::integer()), x);
  EXPECT_NE(ctx.integer(1), ctx.real(1));
}

TEST_F(Terms, IllSortedOnesAreRefused) {
  EXPECT_THROW(ctx.add(x, p), SortError);
  EXPECT_THROW(ctx.make(Op::Not, {p, p}), SortError);
  EXPECT_THROW(ctx.make(Op::Extract, {ctx.bit_vector(4, 1)}, {4, 0}), SortError);
  EXPECT_THROW(Sort::bit_vector(Sort::kMaxWidth + 1), SortError);
}

TEST_F(Terms, DivisionIsEuclideanAndTotal) {
  const auto apply = [&](Op op, int a, int b) {
    const Valuation none;
    return Evaluator(ctx, none)(ctx.make(op, {ctx.integer(a), ctx.integer(b)}));
  };
  EXPECT_EQ(apply(Op::IntDiv, -7, 2), Value(-4));
  EXPECT_EQ(apply(Op::IntDiv, -7, -2), Value(4));
  EXPECT_EQ(apply(Op::Mod, -7, -2), Value(1));
  EXPECT_EQ(apply(Op::IntDiv, 5, 0), Value(0));
  EXPECT_EQ(apply(Op::Mod, 5, 0), Value(5));
}

TEST_F(Terms, EveryVersionOfAnArrayKeepsItsOwnContents) {
  const Sort sort = ctx.array_sort(Sort::integer(), Sort::integer());
  std::mt19937_64 dice(test_seed());
  std::vector<std::pair<Value, std::map<Value, Value>>> versions{{Value::filled(0), {}}};
  for (int round = 0; round < test_rounds(2000); ++round) {
    auto [array, reference] = round % 50 == 0 ? versions[dice() % versions.size()] : versions.back();
    const Value index = static_cast<std::int64_t>(dice() % 60);
    const Value element = static_cast<std::int64_t>(dice() % 3);
    ASSERT_EQ(array.select(index), reference[index]);
    reference[index] = element;
    std::erase_if(reference, [](const auto& entry) { return entry.second == 0; });
    versions.emplace_back(array.store(sort, index, element), reference);
  }
  for (const auto& [array, reference] : versions)
    ASSERT_TRUE((std::map<Value, Value>(array.entries().begin(), array.entries().end()) == reference));
}

TEST_F(Terms, EveryWalkTakesADeepTerm) {
  constexpr int depth = 100'000;
  Term deep = x;
  for (int i = 0; i < depth; ++i) deep = ctx.ite(p, ctx.add(deep, ctx.integer(1)), y);
  const Valuation values{{x, 0}, {y, 0}, {p, 1}};
  EXPECT_EQ(Evaluator(ctx, values)(deep), Value(depth));
  EXPECT_EQ(Evaluator(ctx, values)(simplify(ctx, deep)), Value(depth));
  EXPECT_THAT(variables_of(ctx, Substitution(ctx, {{x, y}})(deep)), ElementsAre(y, p));
  EXPECT_GT(to_smtlib(ctx, deep).size(), depth);
  EXPECT_GT(to_text(ctx, deep).size(), depth);
}

TEST_F(Terms, SharedSubtermsArePrintedOnce) {
  Term doubled = x;
  for (int i = 0; i < 60; ++i) doubled = ctx.mul(doubled, doubled);
  EXPECT_LT(to_smtlib(ctx, doubled).size(), 10'000);
  EXPECT_LT(to_text(ctx, doubled).size(), 10'000);
}

TEST_F(Terms, TextHasOnlyTheBracketsThatItNeeds) {
  EXPECT_EQ(to_text(ctx, formula("(and (<= (* 2 (+ x 1)) (- y (- x 1))) (not p))")),
            "2 * (x + 1) <= y - (x - 1) and not p");
}

TEST_F(Terms, ConjunctsAndAtomsLookThroughConnectives) {
  const Term less = ctx.lt(x, y);
  const Term same = ctx.eq(x, y);
  const Term whole = ctx.all({p, ctx.negate(ctx.any({less, ctx.negate(same)})), p});
  EXPECT_THAT(conjuncts(ctx, whole), UnorderedElementsAre(p, ctx.negate(less), same));
  EXPECT_THAT(atoms(ctx, whole), UnorderedElementsAre(p, less, same));
}

TEST_F(Terms, EquivalentComparisonsShareAnAtom) {
  const auto normal = [&](const char* text) { return simplify(ctx, formula(text)); };
  EXPECT_EQ(normal("(< x (+ y 1))"), normal("(not (< y x))"));
  EXPECT_EQ(normal("(<= (* 2 x) 5)"), ctx.negate(normal("(>= x 3)")));
  EXPECT_EQ(normal("(= (* 2 x) (+ (* 4 y) 1))"), kFalse);
}

TEST_F(Terms, LinearFormsKeepTheValue) {
  RandomTerms random(ctx, test_seed(), {{Sort::boolean(), Sort::integer(), Sort::real()}});
  for (int round = 0; round < test_rounds(500); ++round) {
    const Term literal = random.application(std::array{Op::Le, Op::Lt}[round % 2], 3);
    const Valuation values = random.valuation();
    Evaluator evaluate(ctx, values);
    ASSERT_EQ(evaluate(LinearConstraint::of(ctx, literal)->to_term(ctx)), evaluate(literal))
        << to_text(ctx, literal);
  }
}

TEST_F(Terms, SpecialisingEliminatesDefinedLocalsAndRestoresThem) {
  const Term local = variable("local");
  const Relation step(formula("(and (= (+ local 1) (+ x y)) (> local 0))"), {{x, local}}, {local});
  const Specialised result = specialise(ctx, step, {{y, ctx.integer(3)}});
  EXPECT_TRUE(result.relation.locals().empty());
  EXPECT_TRUE(equivalent(result.relation.guard(), "(> x (- 2))"));
  Valuation values{{x, 5}, {y, 3}};
  result.restore(ctx, values);
  EXPECT_EQ(values.at(local), Value(7));
  EXPECT_TRUE(specialise_under(ctx, step, formula("(and (= x 0) (= 1 y))")).guard().is_false());
}

TEST_F(Terms, TheUnrollerCopiesOnlyWhatChanges) {
  Unroller unroller(ctx);
  const Term start = unroller.timed(formula("(= x y)"));
  const Relation increment(kTrue, {{x, ctx.add(x, ctx.integer(1))}});
  const Term first = unroller.append(increment);
  const Term path = ctx.all({start, first, unroller.append(increment)});
  const Term goal = formula("(= x (+ y 2))");
  EXPECT_TRUE(entails(path, unroller.timed(goal)));
  EXPECT_TRUE(entails(path, unroller.timed_at(formula("(= x (+ y 1))"), 1)));
  EXPECT_EQ(variables_of(ctx, path).size(), 4);
  EXPECT_EQ(unroller.untimed(unroller.timed(goal)), goal);
  EXPECT_TRUE(unroller.is_state_at(unroller.copy(y, 0), 2));
  EXPECT_FALSE(unroller.is_state_at(unroller.copy(x, 0), 1));
}

}  // namespace
}  // namespace hone
