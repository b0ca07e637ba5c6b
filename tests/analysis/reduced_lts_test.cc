#include "hone/analysis/reduced_lts.h"

#include <gtest/gtest.h>

#include "hone/analysis/arg/refiner.h"
#include "hone/analysis/domains/explicit.h"
#include "hone/analysis/refinement/refuters.h"
#include "hone/analysis/unfolded_lts.h"
#include "hone/checkers/testing/detail/exhaustive.h"
#include "hone/core/product_lts.h"
#include "hone/tests/support/random_terms.h"
#include "hone/tests/support/workbench.h"

namespace hone {
namespace {

struct NumberedStep : Relation {
  std::size_t number;

  bool operator==(const NumberedStep& other) const { return number == other.number; }
};

/// It starts at 0 and fails at 99.
struct Automaton {
  using Action = NumberedStep;

  static LocationId initial() { return 0; }
  static bool is_error(LocationId location) { return location == 99; }
  void moves(LocationId location, MoveSink<Action> out) const {
    for (const auto& [source, step, target] : edges) {
      if (source == location) out(step, target);
    }
  }
  void add(LocationId source, LocationId target, const Relation& relation) {
    edges.emplace_back(source, NumberedStep{relation, edges.size()}, target);
  }

  std::vector<std::tuple<LocationId, NumberedStep, LocationId>> edges;
};

class Reduced : public testing::Test, public test::Workbench {
 public:
  /// Its steps flip or test a flag of its own, or one of the shared ones.
  Automaton random_automaton(Term own) {
    constexpr LocationId length = 4;
    Automaton automaton;
    for (LocationId at = 0; at < length; ++at) {
      const Term flag = random() % 2 == 0 ? own : shared.at(random() % 2);
      const std::uint64_t kind = random() % 6;
      if (kind < 3) automaton.add(at, at + 1, Relation(kTrue, {{flag, ctx.negate(flag)}}));
      if (kind >= 3) automaton.add(at, at + 1, Relation(flag));
      if (kind >= 4) automaton.add(at, random() % length, Relation(ctx.negate(flag)));
    }
    automaton.add(length, 99, Relation(ctx.all({own, shared[0], ctx.negate(shared[1])})));
    return automaton;
  }

  /// All flags start as false.
  bool fails(auto& lts) {
    Program program = unfold(lts, session).program();
    std::vector<Update> zeros;
    for (const Variable& each : program.variables) zeros.push_back({each.term, kFalse});
    const LocationId start = program.add_location("start");
    program.add_edge(start, std::exchange(program.initial, start), Relation(kTrue, zeros));
    return detail::can_reach_error(ctx, program);
  }

  std::mt19937_64 random{test_seed()};
  std::array<Term, 2> shared{variable("p", Sort::boolean()), variable("q", Sort::boolean())};
};

TEST_F(Reduced, KeepsEachErrorOfRandomProcesses) {
  const std::array own{variable("a", Sort::boolean()), variable("b", Sort::boolean()),
                       variable("c", Sort::boolean())};
  std::array<int, 2> counts{};
  for (int round = 0; round < test_rounds(100); ++round) {
    std::array parts{random_automaton(own[0]), random_automaton(own[1]), random_automaton(own[2])};
    ProductLts pair(parts[0], parts[1], Stepping::Interleave);
    ProductLts all(pair, parts[2], Stepping::Interleave);
    ReducedLts reduced(all, ctx, session.budget, [&](const auto& a, const auto& b) {
      return all.are_concurrent(a, b) && commute(ctx, a, b);
    });
    const bool can_fail = fails(all);
    ++counts.at(can_fail ? 1 : 0);
    ASSERT_EQ(fails(reduced), can_fail) << "round " << round;
  }
  EXPECT_GT(std::min(counts[0], counts[1]), 10);
}

TEST_F(Reduced, TakesOneOrderOfUnrelatedProcesses) {
  std::array<Automaton, 2> parts;
  for (LocationId at = 0; at < 10; ++at) {
    for (std::size_t i = 0; i < 2; ++i) parts.at(i).add(at, at + 1, Relation(kTrue, {{shared.at(i), kTrue}}));
  }
  ProductLts all(parts[0], parts[1], Stepping::Interleave);
  ReducedLts reduced(all, ctx, session.budget, [&](const auto& a, const auto& b) {
    return all.are_concurrent(a, b) && commute(ctx, a, b);
  });
  EXPECT_EQ(unfold(all, session).program().locations.size(), 121);
  EXPECT_EQ(unfold(reduced, session).program().locations.size(), 21);
}

// At first nothing is tracked, and one order stands for all. The bug needs the other.
TEST_F(Reduced, FollowsThePrecision) {
  const Term x = variable("x");
  std::array<Automaton, 2> parts;
  parts[0].add(0, 1, Relation(kTrue, {{x, ctx.integer(1)}}));
  parts[1].add(0, 1, Relation(kTrue, {{x, ctx.integer(2)}}));
  parts[1].add(1, 99, Relation(ctx.eq(x, ctx.integer(1))));
  ProductLts all(parts[0], parts[1], Stepping::Interleave);
  std::set<bool> answers;
  const auto independent = [&](const auto& a, const auto& b, const Located<SortedTerms>& precision) {
    const bool is_tracked = precision.at(0).contains(x);
    answers.insert(is_tracked);
    return all.are_concurrent(a, b) && commute(ctx, a, b, [&](Term /*variable*/) { return is_tracked; });
  };
  ReducedLts reduced(all, ctx, session.budget, independent);
  ExplicitDomain domain(*z3);
  ArgAbstractor abstractor(reduced, domain, session);
  ArgRefiner refiner(abstractor, TraceChecker(*z3, refuters::sequence_interpolation(Interpolator(*z3))));
  Located<SortedTerms> precision;
  EXPECT_TRUE(std::holds_alternative<Unsafe<Execution<decltype(all)::Action>>>(
      cegar(abstractor, refiner, precision, session)));
  EXPECT_EQ(answers.size(), 2);
}

}  // namespace
}  // namespace hone
