#include "hone/solver/optimiser.h"

#include <gtest/gtest.h>

#include "hone/core/print.h"
#include "hone/solver/backends/backends.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone {

void PrintTo(const Optimum& optimum, std::ostream* out) {  // NOLINT(misc-use-internal-linkage)
  *out << "kind " << static_cast<int>(optimum.kind) << ", value " << optimum.value.to_string();
}

namespace {

class Optimisation : public testing::TestWithParam<std::string_view>, public test::Workbench {
 public:
  using Kind = Optimum::Kind;

  Optimisation() {
    for (const char* name : {"a", "b"}) variable(name);
    for (const char* name : {"r", "s"}) variable(name, Sort::real());
  }

  Optimum most(const std::string& objective, const std::string& under) {
    return optimiser.maximise(formula(under), term(objective));
  }

  /// The distinct values of the objective in the models of the formula, with each integer from -3 to 3.
  std::set<Number> values_by_trial(Term condition, Term objective) {
    std::vector<Valuation> all{{}};
    for (const Term variable : variables_of(ctx, std::array{condition, objective})) {
      const Sort sort = ctx.sort(variable);
      const std::vector<Value> range =
          sort.is_int() ? std::vector<Value>{-3, -2, -1, 0, 1, 2, 3} : Value::all(sort);
      for (const Valuation& partial : std::exchange(all, {})) {
        for (const Value& value : range) all.emplace_back(partial).emplace(variable, value);
      }
    }
    std::set<Number> values;
    for (const Valuation& valuation : all) {
      Evaluator evaluate(ctx, valuation);
      if (evaluate.holds(condition)) values.insert(evaluate(objective).number());
    }
    return values;
  }

  void expect_ends(Term condition, Term objective, const std::set<Number>& values,
                   Optimiser::Bits bits = Optimiser::Bits::Unsigned) {
    SCOPED_TRACE(to_text(ctx, objective) + " under " + to_text(ctx, condition));
    const Optimum none{Kind::Infeasible};
    EXPECT_EQ(optimiser.maximise(condition, objective, bits),
              (values.empty() ? none : Optimum{Kind::Attained, *values.rbegin()}));
    EXPECT_EQ(optimiser.minimise(condition, objective, bits),
              (values.empty() ? none : Optimum{Kind::Attained, *values.begin()}));
  }

  RandomTerms terms_over(Sort sort) {
    return {ctx, test_seed(), {{Sort::boolean(), sort}, true, [](Op op) {
                                 return op != Op::Forall && op != Op::Exists;
                               }}};
  }

  std::unique_ptr<Backend> backend = make_backend(GetParam(), session);
  Optimiser optimiser{*backend};
};

TEST_P(Optimisation, BoundedIntegersAgreeWithBruteForce) {
  RandomTerms random = terms_over(Sort::integer());
  for (int round = 0; round < test_rounds(40); ++round) {
    const Term objective = random.term(Sort::integer(), 2);
    std::vector<Term> parts{random.term(Sort::boolean(), 2)};
    for (const Term variable : variables_of(ctx, std::array{parts[0], objective})) {
      if (ctx.sort(variable).is_int())
        parts.insert(parts.end(), {ctx.le(ctx.integer(-3), variable), ctx.le(variable, ctx.integer(3))});
    }
    expect_ends(ctx.all(parts), objective, values_by_trial(parts[0], objective));
  }
}

TEST_P(Optimisation, BitVectorsAgreeWithBruteForce) {
  RandomTerms random = terms_over(Sort::bit_vector(3));
  for (int round = 0; round < test_rounds(25); ++round) {
    const Term objective = random.term(Sort::bit_vector(3), 2);
    const Term condition = random.term(Sort::boolean(), 2);
    const std::set<Number> values = values_by_trial(condition, objective);
    std::set<Number> with_sign;
    for (const Number& value : values) with_sign.insert(value < 4 ? value : value - 8);
    expect_ends(condition, objective, values);
    expect_ends(condition, objective, with_sign, Optimiser::Bits::Signed);
  }
}

TEST_P(Optimisation, LinearOptimaMeetTheirDefinitions) {
  for (const Sort sort : {Sort::integer(), Sort::real()}) {
    RandomTerms random = terms_over(sort);
    for (int round = 0; round < test_rounds(40); ++round) {
      const Term objective = random.term(sort, 2);
      const Term other = random.term(sort, 1);
      const Term condition = ctx.all({random.term(Sort::boolean(), 2), ctx.lt(objective, other),
                                      ctx.le(other, ctx.constant(sort, random.value(sort)))});
      const Term under = round % 4 == 0 ? ctx.lt(objective, other) : condition;
      SCOPED_TRACE(to_text(ctx, objective) + " under " + to_text(ctx, under));
      const auto [kind, value] = optimiser.maximise(under, objective);
      const auto allows = [&](Op op, const Number& bound) {
        return satisfiable(ctx.all({under, ctx.make(op, {ctx.constant(sort, bound), objective})}));
      };
      if (kind == Kind::Infeasible) {
        EXPECT_FALSE(satisfiable(under));
      } else if (kind == Kind::Unbounded) {
        EXPECT_TRUE(allows(Op::Lt, Number::power_of_two(2000)));
      } else if (kind == Kind::Attained) {
        EXPECT_TRUE(allows(Op::Le, value) && !allows(Op::Lt, value));
      } else {
        EXPECT_EQ(kind, Kind::Approached);
        EXPECT_TRUE(allows(Op::Lt, value - Number::power_of_two(-2000)) && !allows(Op::Le, value));
      }
    }
  }
}

TEST_P(Optimisation, ASupremumNeedNotBeAttained) {
  EXPECT_EQ(most("r", "(< (* 3 r) 1)"), (Optimum{Kind::Approached, Number(1) / 3}));
  EXPECT_EQ(most("r", "(or (< r 2) (= r 2))"), (Optimum{Kind::Attained, 2}));
  EXPECT_EQ(most("(- r s)", "(and (<= r 1) (> s 4))"), (Optimum{Kind::Approached, -3}));
  EXPECT_EQ(optimiser.minimise(formula("(> r 5)"), term("r")), (Optimum{Kind::Approached, 5}));
}

TEST_P(Optimisation, NoBoundIsToldFromAHugeOne) {
  const Number huge = Number::power_of_two(1500);
  EXPECT_EQ(most("a", "(< a " + huge.to_string() + ")"), (Optimum{Kind::Attained, huge - 1}));
  EXPECT_EQ(most("a", "(= a (+ 1 (* 6 b)))").kind, Kind::Unbounded);
  EXPECT_EQ(most("a", "(and (= a (+ 1 (* 6 b))) (< a 1000000))"), (Optimum{Kind::Attained, 999997}));
  EXPECT_EQ(most("r", "(< r s)").kind, Kind::Unbounded);
  EXPECT_EQ(most("(to_real a)", "(and (< 0 r 1) (> a b))").kind, Kind::Unbounded);
  EXPECT_NE(most("(to_real a)", "(< a " + huge.to_string() + ")").kind, Kind::Unbounded);
  EXPECT_EQ(most("r", "(< r r)").kind, Kind::Infeasible);
}

TEST_P(Optimisation, ManyCasesAreBisected) {
  std::string points = "(or";
  for (int i = 0; i < 60; ++i) points += " (= (* 7 r) " + std::to_string(i * i) + ")";
  EXPECT_EQ(most("r", points + ")"), (Optimum{Kind::Attained, Number(59 * 59) / 7}));
  EXPECT_EQ(most("(to_real a)", "(< a 123456789)"), (Optimum{Kind::Attained, 123456788}));
}

TEST_P(Optimisation, OtherSortsAreRefusedAndAnInterruptLeavesItUsable) {
  EXPECT_THROW(optimiser.maximise(kTrue, kTrue), SortError);
  EXPECT_FALSE(session.budget.within(Seconds(0), [&] { most("a", "(< a 4)"); }));
  EXPECT_EQ(most("a", "(< a 4)"), (Optimum{Kind::Attained, 3}));
}

INSTANTIATE_TEST_SUITE_P(EachBackend, Optimisation,
                         testing::ValuesIn(backend_names().begin(), backend_names().end()));

TEST(NonlinearOptimisation, IsExactOrSaysThatItIsNot) {
  using Kind = Optimum::Kind;
  test::Workbench bench;
  const Term r = bench.variable("r", Sort::real());
  const Term a = bench.variable("a");
  bench.variable("s", Sort::real());
  Optimiser exact(*bench.z3);
  EXPECT_EQ(exact.maximise(bench.formula("(<= (* r r) 2.25)"), r), (Optimum{Kind::Attained, Number(3) / 2}));
  EXPECT_EQ(exact.maximise(bench.formula("(< (* 9 r r) 1)"), r), (Optimum{Kind::Approached, Number(1) / 3}));
  EXPECT_EQ(exact.maximise(bench.formula("(< (* a a) 1000)"), a), (Optimum{Kind::Attained, 31}));
  EXPECT_EQ(exact.maximise(bench.formula("(> (* r r) 1)"), r).kind, Kind::Unbounded);
  const Term vast = bench.formula("(<= (* a a) " + Number::power_of_two(1200).to_string() + ")");
  EXPECT_NE(exact.maximise(vast, a).kind, Kind::Unbounded);
  for (const char* root : {"(<= (* r r) 2)", "(= (* r r) 2)"}) {
    const Optimum irrational = exact.maximise(bench.formula(root), r);
    EXPECT_EQ(irrational.kind, Kind::Bounded);
    EXPECT_GT(irrational.value * irrational.value, 2);
    EXPECT_LT(irrational.value * irrational.value, 2 + Number::power_of_two(-50));
  }
  Optimiser quick(*bench.z3, Optimiser::Effort::Quick);
  EXPECT_EQ(quick.maximise(bench.formula("(<= (* r r) 2)"), r), (Optimum{Kind::Bounded, 2}));
  EXPECT_EQ(quick.maximise(bench.formula("(= r (* s s))"), r).kind, Kind::Unknown);
}

}  // namespace
}  // namespace hone
