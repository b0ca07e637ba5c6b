// hone's own solver, against the libraries and the evaluator.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/core/print.h"
#include "hone/solver/arithmetic/rational.h"
#include "hone/solver/backends/backends.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

TEST(Rationals, ComputeAsNumbersDo) {
  using arithmetic::Rational;
  std::vector<Number> numbers;
  for (const Number& top :
       {Number(0), Number(1), Number(-6), Number(INT64_MAX), Number(INT64_MIN), Number::power_of_two(70)}) {
    for (const Number& bottom : {Number(1), Number(4), Number(INT64_MAX), Number::power_of_two(64) + 1})
      numbers.push_back(top / bottom);
  }
  for (const Number& a : numbers) {
    EXPECT_EQ(Rational(a).floor(), Rational(a.floor()));
    for (const Number& b : numbers) {
      Rational sum(a);
      sum.add_product(Rational(a), Rational(b));
      EXPECT_EQ(sum, Rational(a + (a * b)));
      EXPECT_EQ((Rational(a) - Rational(b)).number(), a - b);
      EXPECT_EQ(Rational(a) <=> Rational(b), a <=> b);
      EXPECT_TRUE(b == 0 || Rational(a) / Rational(b) == Rational(a / b));
    }
  }
}

class SimplexAgainst : public testing::TestWithParam<std::string_view> {
 public:
  /// One solver through scopes and assumptions, as an engine would use it.
  void run_session(RandomTerms& terms, int depth) {
    const auto own = simplex->make_solver();
    std::vector<std::vector<Term>> scopes(1);
    for (int step = 0; step < 30 && !HasFailure(); ++step) {
      if (random() % 3 == 0) {
        own->push();
        scopes.emplace_back();
      }
      if (scopes.size() > 1 || step == 0)
        own->add(scopes.back().emplace_back(terms.term(Sort::boolean(), depth)));
      std::vector<Term> assumptions(random() % 4);
      for (Term& assumption : assumptions) assumption = terms.term(Sort::boolean(), depth - 1);
      std::vector<Term> asserted;
      for (const std::vector<Term>& scope : scopes) asserted.push_back(ctx.all(scope));
      if ((!compare(*own, ctx.all(asserted), assumptions) || random() % 8 == 0) && scopes.size() > 1) {
        own->pop();
        scopes.pop_back();
      }
    }
  }

  /// A model is checked by the evaluator, and a core by the library.
  bool compare(Solver& own, Term asserted, std::vector<Term> assumptions) {
    Answer answer = Answer::Unknown;
    session.budget.within(Seconds(5), [&] { answer = own.check(assumptions); });
    ++counts[answer];
    if (answer == Answer::Unsat) assumptions = own.core();
    const Term all = ctx.all({asserted, ctx.all(assumptions)});
    if (answer == Answer::Sat) {
      EXPECT_TRUE(model_of(ctx, own).holds(all)) << to_smtlib(ctx, all);
    } else {
      session.budget.within(Seconds(2), [&] {
        EXPECT_NE(library->make_solver()->check({all}), Answer::Sat) << to_smtlib(ctx, all);
      });
    }
    return answer == Answer::Sat;
  }

  void run_sessions(std::vector<Sort> sorts, int depth) {
    RandomTerms terms(ctx, test_seed(),
                      {std::move(sorts), true, [](Op op) { return op != Op::Forall && op != Op::Exists; }});
    for (int round = 0; round < test_rounds(20); ++round) run_session(terms, depth);
    EXPECT_GT(std::min(counts[Answer::Sat], counts[Answer::Unsat]), 40);
    EXPECT_LT(50 * session.stats.counts["solver.simplex.given_up"],
              session.stats.counts["solver.simplex.calls"]);
  }

  Session session;
  Context& ctx = session.ctx;
  std::unique_ptr<Backend> simplex = make_backend("simplex", session);
  std::unique_ptr<Backend> library = make_backend(GetParam(), session);
  std::mt19937_64 random{test_seed()};
  std::map<Answer, int> counts;
};

INSTANTIATE_TEST_SUITE_P(Backends, SimplexAgainst,
                         testing::ValuesIn(backend_names().begin(), backend_names().end()),
                         [](const auto& instance) { return std::string(instance.param); });

TEST_P(SimplexAgainst, IntegersAndEnumerations) {
  run_sessions({Sort::boolean(), Sort::integer(), ctx.enum_sort("Light", {"red", "amber", "green"})}, 4);
}
TEST_P(SimplexAgainst, Reals) { run_sessions({Sort::boolean(), Sort::real()}, 4); }
TEST_P(SimplexAgainst, IntegersAndReals) {
  run_sessions({Sort::boolean(), Sort::integer(), Sort::real()}, 3);
}

TEST_P(SimplexAgainst, Arrays) {
  const Sort row = ctx.array_sort(Sort::integer(), Sort::integer());
  run_sessions({Sort::boolean(), Sort::integer(), row, ctx.array_sort(Sort::integer(), Sort::boolean()),
                ctx.array_sort(Sort::integer(), row)},
               3);
}

TEST_P(SimplexAgainst, ArraysWithOtherIndices) {
  const Sort table = ctx.array_sort(Sort::real(), Sort::integer());
  const std::array tables{ctx.variable("a", table), ctx.variable("b", table), ctx.variable("c", table)};
  const auto own = simplex->make_solver();
  std::vector assumptions{ctx.eq(tables[0], tables[1]), ctx.negate(ctx.eq(tables[1], tables[2]))};
  EXPECT_TRUE(compare(*own, kTrue, assumptions));
  assumptions.push_back(ctx.eq(tables[0], tables[2]));
  EXPECT_FALSE(compare(*own, kTrue, assumptions));
  EXPECT_EQ(session.stats.counts["solver.simplex.given_up"], 0);
}

TEST_P(SimplexAgainst, DenseInequalities) {
  std::vector<Term> variables;
  for (const char* name : {"a", "b", "c", "d", "e"}) variables.push_back(ctx.variable(name, Sort::integer()));
  const auto small = [&](std::uint64_t reach) {
    return ctx.integer(static_cast<std::int64_t>(random() % ((2 * reach) + 1)) -
                       static_cast<std::int64_t>(reach));
  };
  const auto inequality = [&] {
    Term sum = small(9);
    for (const Term variable : variables)
      sum = random() % 2 == 0 ? sum : ctx.add(sum, ctx.mul(small(3), variable));
    return ctx.le(sum, small(0));
  };
  const auto own = simplex->make_solver();
  for (int round = 0; round < test_rounds(60); ++round) {
    std::vector<Term> clauses(30);
    for (Term& clause : clauses) clause = ctx.any({inequality(), inequality()});
    compare(*own, kTrue, clauses);
  }
  EXPECT_GT(std::min(counts[Answer::Sat], counts[Answer::Unsat]), 3);
}

TEST(Simplex, HandsOtherTheoriesOnAndTakesOverAgain) {
  Session session;
  Context& ctx = session.ctx;
  const auto backend = make_backend("simplex", session);
  const auto solver = backend->make_solver();
  const Term x = ctx.variable("x", Sort::integer());
  solver->add(ctx.lt(ctx.integer(0), x));
  {
    const Scope scope(*solver);
    solver->add(ctx.eq(ctx.mul(x, x), ctx.integer(49)));
    ASSERT_EQ(solver->check(), Answer::Sat);
    EXPECT_EQ(solver->value(x), Value(7));
  }
  // No split on a variable ends this one.
  const Term y = ctx.variable("y", Sort::integer());
  const Term z = ctx.variable("z", Sort::integer());
  EXPECT_EQ(solver->check({ctx.eq(x, ctx.mul(ctx.integer(2), y)),
                           ctx.eq(x, ctx.add(ctx.mul(ctx.integer(2), z), ctx.integer(1)))}),
            Answer::Unsat);
  EXPECT_EQ(session.stats.counts["solver.z3.calls"], 1);
}

}  // namespace
}  // namespace hone
