#include <filesystem>

#include <gtest/gtest.h>

#include "hone/core/diagnostics.h"
#include "hone/solver/backends/z3.h"
#include "hone/tests/support/printers.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

class Z3 : public testing::Test {
 protected:
  std::optional<std::vector<Term>> interpolate(const std::vector<Term>& parts) {
    std::vector<std::vector<Term>> shared;
    for (std::size_t cut = 1; cut < parts.size(); ++cut) {
      std::ranges::set_intersection(variables_of(ctx, std::span(parts).first(cut)),
                                    variables_of(ctx, std::span(parts).subspan(cut)),
                                    std::back_inserter(shared.emplace_back()));
    }
    auto found = backend->horn_interpolants(parts, shared);
    for (std::size_t i = 0; found && i < found->size(); ++i) {
      EXPECT_TRUE(std::ranges::includes(shared[i], variables_of(ctx, (*found)[i])));
    }
    return found;
  }

  bool is_inductive(const std::vector<Term>& parts, std::vector<Term> interpolants) {
    EXPECT_EQ(interpolants.size() + 1, parts.size());
    interpolants.push_back(kFalse);
    Term before = kTrue;
    for (std::size_t i = 0; i < parts.size(); before = interpolants[i++]) {
      if (solver->check({before, parts[i], ctx.negate(interpolants.at(i))}) != Answer::Unsat) return false;
    }
    return true;
  }

  /// Starts at zero, adds two at each step, and ends at `last`.
  std::vector<Term> counting(Sort sort, int steps, std::int64_t last) {
    Term now = ctx.variable("n", sort);
    std::vector<Term> parts{ctx.eq(now, ctx.constant(sort, 0))};
    for (int step = 0; step < steps; ++step) {
      const Term next = ctx.variable("n", sort);
      parts.push_back(
          ctx.eq(next, ctx.make(sort.is_numeric() ? Op::Add : Op::BvAdd, {now, ctx.constant(sort, 2)})));
      now = next;
    }
    parts.push_back(ctx.eq(now, ctx.constant(sort, last)));
    return parts;
  }

  Session session;
  Context& ctx = session.ctx;
  std::unique_ptr<Backend> backend = make_z3(session);
  std::unique_ptr<Solver> solver = backend->make_solver();
};

TEST_F(Z3, StartsOneThreadAtItsFirstCheck) {
  const auto threads = [] {
    return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task"));
  };
  Session fresh;
  const auto before = threads();
  const auto lazy = make_z3(fresh);
  const auto idle = lazy->make_solver();
  idle->add(kFalse);
  // At most, since the thread of an earlier test may still be on its way out.
  EXPECT_LE(threads(), before);
  idle->check();
  lazy->make_solver()->check();
  EXPECT_LE(threads(), before + 1);
}

TEST_F(Z3, FormulasOverAnIrrationalNumberHaveValues) {
  const Term root = ctx.variable("root", Sort::real());
  const Term positive = ctx.lt(ctx.real(0), root);
  ASSERT_EQ(solver->check({ctx.eq(ctx.mul(root, root), ctx.real(2)), positive}), Answer::Sat);
  EXPECT_THROW(solver->value(root), Unsupported);
  EXPECT_EQ(solver->value(positive), 1);
  EXPECT_EQ(solver->value(ctx.mul(root, root)), 2);
}

TEST_F(Z3, ReadsAnArrayThatAQuantifierDefines) {
  const Sort sort = ctx.array_sort(Sort::integer(), Sort::integer());
  const Term array = ctx.variable("array", sort);
  const Term i = ctx.variable("i", Sort::integer());
  const Term element = ctx.ite(ctx.eq(i, ctx.integer(3)), ctx.integer(1), ctx.integer(7));
  solver->add(quantify(ctx, Op::Forall, {&i, 1}, ctx.eq(ctx.make(Op::Select, {array, i}), element)));
  ASSERT_EQ(solver->check(), Answer::Sat);
  EXPECT_EQ(solver->value(array), Value::filled(7).store(sort, 3, 1));
}

TEST_F(Z3, InterpolatesPathsOfArithmetic) {
  for (const auto& parts : {counting(Sort::integer(), 5, 11),
                            counting(Sort::real(), 3, 7),
                            {kFalse},
                            {kTrue, kFalse},
                            {kFalse, kTrue, kTrue}}) {
    const auto found = interpolate(parts);
    ASSERT_TRUE(found);
    EXPECT_TRUE(is_inductive(parts, *found));
  }
}

TEST_F(Z3, DeclinesASatisfiablePathAndOtherTheories) {
  EXPECT_FALSE(interpolate(counting(Sort::integer(), 5, 10)));
  EXPECT_FALSE(interpolate(counting(Sort::bit_vector(8), 5, 11)));
  EXPECT_FALSE(interpolate({}));
}

TEST_F(Z3, InterpolationObeysTheBudget) {
  const std::vector<Term> long_path = counting(Sort::integer(), 300, 601);
  EXPECT_FALSE(session.budget.within(Seconds(0.1), [&] { interpolate(long_path); }));
  const std::vector<Term> parts = counting(Sort::integer(), 2, 5);
  const auto found = interpolate(parts);
  ASSERT_TRUE(found);
  EXPECT_TRUE(is_inductive(parts, *found));
}

TEST_F(Z3, InterpolatesRandomPaths) {
  for (const Sort numbers : {Sort::integer(), Sort::real()}) {
    RandomTerms random(ctx, test_seed(), {{Sort::boolean(), numbers}, true, [](Op op) {
                                            return op != Op::Forall && op != Op::Exists;
                                          }});
    int solved = 0;
    for (int round = 0; round < test_rounds(15); ++round) {
      std::vector<Term> parts;
      while (solver->check(parts) == Answer::Sat) parts.push_back(random.term(Sort::boolean(), 3));
      session.budget.within(Seconds(2), [&] {
        const auto found = interpolate(parts);
        solved += found && is_inductive(parts, *found) ? 1 : 0;
      });
    }
    EXPECT_GT(solved, test_rounds(15) / 2);
  }
}

}  // namespace
}  // namespace hone
