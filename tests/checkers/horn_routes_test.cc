// The passes and engines that change what a search works on, against the solver or plain PDR.

#include <absl/strings/str_cat.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/core/print.h"
#include "hone/tests/checkers/stored_verdict.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

class HornRoutes : public testing::Test, public test::Workbench {
 public:
  /// Clauses that are unsafe if a random term can have a value that meets a random condition.
  void compare_with_solver(const RandomTerms::Options& family, const Options& options, int rounds) {
    RandomTerms random(ctx, test_seed(), family);
    for (int round = 0; round < test_rounds(rounds) && !HasFailure(); ++round) {
      const Sort sort = random.sort();
      const Term made = random.term(sort, 2);
      const Term given = random.term(Sort::boolean(), 2);
      const Term wanted = ctx.constant(sort, random.value(sort));
      const Term parameter = ctx.variable("x1", sort);
      const Term argument = ctx.variable("argument", sort);
      const HornSystem system{{{"p", {parameter}}},
                              {{variables_of(ctx, std::array{made, given}), {}, given, {{0, {made}}}},
                               {{argument}, {{0, {argument}}}, ctx.eq(argument, wanted), std::nullopt}},
                              {}};
      const Term possible = ctx.all({given, ctx.eq(made, wanted)});
      SCOPED_TRACE(to_smtlib(ctx, possible));
      const Verdict verdict = stored_verdict(*this, system, options);
      ++counts[verdict];
      EXPECT_TRUE(verdict == Verdict::Unknown || (verdict == Verdict::Unsafe) == satisfiable(possible));
    }
    EXPECT_GT(std::min(counts[Verdict::Safe], counts[Verdict::Unsafe]), counts[Verdict::Unknown] / 2);
  }

  std::map<Verdict, int> counts;
};

TEST_F(HornRoutes, WordsAsIntegersWrapAsWordsDo) {
  compare_with_solver(
      {{Sort::boolean(), Sort::bit_vector(1), Sort::bit_vector(3), Sort::bit_vector(4), Sort::bit_vector(8)},
       true,
       [](Op op) { return op != Op::Forall && op != Op::Exists; }},
      {{"engine", "pdr"}, {"words-as-integers", "on"}, {"simplify", "none"}}, 150);
}

TEST_F(HornRoutes, SplittingDatatypesKeepsTheVerdict) {
  std::vector<Sort> sorts = RandomTerms::datatypes(ctx);
  sorts.insert(sorts.end(), {Sort::boolean(), Sort::integer(), ctx.array_sort(Sort::integer(), sorts[1])});
  compare_with_solver({sorts, true,
                       [](Op op) {
                         return op == Op::Ite || op == Op::Eq || op == Op::Not || op == Op::And ||
                                (op >= Op::Select && op != Op::Measure && op != Op::ConstArray);
                       }},
                      {{"engine", "pdr"}, {"simplify", "none"}}, 100);
}

TEST_F(HornRoutes, PowersAndKInductionAgreeWithPdr) {
  std::mt19937_64 random(test_seed());
  for (int round = 0; round < test_rounds(30) && !HasFailure(); ++round) {
    const auto digit = [&] { return random() % 6; };
    const std::string text = absl::StrCat(
        "(declare-fun p (Int Int Int) Bool) (assert (p ", digit(), " ", digit(), " 0))",
        "(assert (forall ((x Int) (y Int) (n Int)) (=> (and (p x y n) (< n ", 2 + digit(),
        ")) (p y (ite (< x ", digit(), ") (+ x 2) (- x 1)) (+ n 1)))))",
        "(assert (forall ((x Int) (y Int) (n Int)) (=> (p x y n) (distinct (+ x y) ", 2 * digit(), "))))");
    SCOPED_TRACE(text);
    const Form form = horn(text);
    const Verdict verdict = stored_verdict(*this, form, {{"engine", "bmc"}});
    ++counts[verdict];
    EXPECT_EQ(stored_verdict(*this, form, {{"engine", "pd-kind"}, {"guess-invariants", "off"}}), verdict);
    EXPECT_EQ(stored_verdict(*this, form, {{"portfolio", "engine=pdr loop-powers=on"}}), verdict);
  }
  EXPECT_GT(std::min(counts[Verdict::Safe], counts[Verdict::Unsafe]), 3);
}

TEST_F(HornRoutes, PowersReachADeepCounterexample) {
  const Form form = horn(
      "(declare-fun p (Int) Bool) (assert (p 0)) (assert (forall ((x Int)) (=> (p x) (p (+ x 1))))) (assert "
      "(not (p 4000)))");
  EXPECT_EQ(stored_verdict(*this, form, {{"portfolio", "engine=pdr loop-powers=on"}}), Verdict::Unsafe);
  EXPECT_LT(session.stats.counts["pdr.level"], 40);
}

TEST_F(HornRoutes, AQuantifierOverAnIntegerIsEvaluatedAsASolverDecidesIt) {
  const Sort row = ctx.array_sort(Sort::integer(), Sort::integer());
  RandomTerms random(ctx, test_seed(), {{Sort::boolean(), Sort::integer(), row}, true, [](Op op) {
                                          return op != Op::Forall && op != Op::Exists;
                                        }});
  int decided = 0;
  for (int round = 0; round < test_rounds(150); ++round) {
    const Term body = random.term(Sort::boolean(), 3);
    const Valuation values = random.valuation();
    const std::vector<Term> variables = variables_of(ctx, body);
    const auto index =
        std::ranges::find(variables, Sort::integer(), [&](Term variable) { return ctx.sort(variable); });
    if (index == variables.end()) continue;
    const Term open = Substitution(ctx, [&](Term variable) {
      return variable == *index ? variable : ctx.constant(ctx.sort(variable), values.at(variable));
    })(body);
    const std::optional<Value> holds =
        Evaluator(ctx, values).try_evaluate(quantify(ctx, Op::Exists, {&*index, 1}, body));
    decided += holds ? 1 : 0;
    EXPECT_TRUE(!holds || holds->is_true() == satisfiable(open)) << to_smtlib(ctx, open);
  }
  EXPECT_GT(decided, 30);
}

}  // namespace
}  // namespace hone
