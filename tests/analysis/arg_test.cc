#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "hone/analysis/arg/abstractor.h"
#include "hone/analysis/cegar.h"
#include "hone/tests/support/workbench.h"

namespace hone {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// A plain graph, with actions that no solver could read.
struct Roads {
  using Action = std::string;

  static LocationId initial() { return 0; }
  bool is_error(LocationId location) const { return errors.contains(location); }
  void moves(LocationId location, MoveSink<Action> out) const {
    for (const auto& [source, target] : edges) {
      if (source == location) out(std::to_string(source) + ">" + std::to_string(target), target);
    }
  }

  std::vector<std::pair<LocationId, LocationId>> edges;
  std::set<LocationId> errors = {};
};

/// Has one state, and notes each step that it is asked for.
struct Logbook {
  using State = std::monostate;
  using Prec = NoPrec;

  static void init(const Prec& /*precision*/, Sink<State> out) { out({}); }
  void post(const State& /*state*/, const std::string& action, const Prec& /*precision*/, Sink<State> out) {
    steps.push_back(action);
    if (action != closed) out({});
  }
  static bool leq(const State& /*state*/, const State& /*other*/) { return true; }

  std::vector<std::string> steps;
  std::string closed;
};

static_assert(Abstractor<ArgAbstractor<Roads, Logbook>> && !SymbolicAction<Roads::Action>);

class Exploration : public testing::Test {
 public:
  using Explorer = ArgAbstractor<Roads, Logbook>;

  std::vector<std::string> steps_of(Explorer& abstractor) {
    logbook.steps.clear();
    abstractor.explore(Explorer::Prec());
    return logbook.steps;
  }

  std::vector<std::string> steps_with(ExplorationOptions options) {
    Explorer abstractor(roads, logbook, session, std::move(options));
    return steps_of(abstractor);
  }

  static NodeId expanded_at(const Explorer& abstractor, LocationId location) {
    return *abstractor.proof()->graph().find_reached(
        location, [](std::size_t /*shape*/) { return std::size_t{0}; }, [](NodeId /*node*/) { return true; });
  }

  Session session;
  Roads roads{{{0, 1}, {0, 2}, {1, 3}, {2, 4}, {3, 5}, {4, 6}}};
  Logbook logbook;
};

TEST_F(Exploration, TheWaitlistDecidesTheOrder) {
  const std::vector<std::uint32_t> distances{3, 9, 2, 1, 5, 9, 9};
  EXPECT_THAT(steps_with({breadth_first()}), ElementsAre("0>1", "0>2", "1>3", "2>4", "3>5", "4>6"));
  EXPECT_THAT(steps_with({depth_first()}), ElementsAre("0>1", "0>2", "1>3", "3>5", "2>4", "4>6"));
  EXPECT_THAT(steps_with({nearest_to_error(distances)}),
              ElementsAre("0>1", "0>2", "2>4", "4>6", "1>3", "3>5"));
  EXPECT_THAT(steps_with({shortest_counterexample_first({3, 3, 2, 1, 3, 9, 9})}),
              ElementsAre("0>1", "0>2", "2>4", "1>3", "3>5", "4>6"));
}

TEST_F(Exploration, ARandomOrderFollowsItsSeed) {
  std::set<std::vector<std::string>> orders;
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    EXPECT_EQ(steps_with({random_order(seed)}), steps_with({random_order(seed)}));
    orders.insert(steps_with({random_order(seed)}));
  }
  EXPECT_GT(orders.size(), 1);
}

TEST_F(Exploration, StopsAtTheFirstTheNthOrAllCounterexamples) {
  roads = {{{0, 1}, {0, 9}, {1, 2}, {1, 9}, {2, 9}}, {9}};
  for (const auto& [stop_after, found] : {std::pair(1, 1), {2, 2}, {0, 3}}) {
    Explorer abstractor(roads, logbook, session, {.stop_after = static_cast<std::size_t>(stop_after)});
    EXPECT_FALSE(abstractor.explore(Explorer::Prec()));
    const auto errors = abstractor.proof()->graph().errors();
    EXPECT_EQ(errors.size(), found);
    EXPECT_EQ(abstractor.proof()->trace_to(errors.back()).steps.size(), found);
  }
}

TEST_F(Exploration, AfterPruningOnlyTheLostPartIsExploredAgain) {
  Explorer abstractor(roads, logbook, session);
  steps_of(abstractor);
  EXPECT_THAT(steps_of(abstractor), IsEmpty());
  abstractor.prune({expanded_at(abstractor, 2)});
  EXPECT_THAT(steps_of(abstractor), ElementsAre("0>2", "2>4", "4>6"));
  abstractor.prune({abstractor.proof()->graph().roots()[0]});
  EXPECT_EQ(steps_of(abstractor).size(), roads.edges.size());
}

TEST_F(Exploration, ANodeThatLosesItsCovererIsExpanded) {
  roads = {{{0, 1}, {0, 2}, {2, 1}, {1, 3}}};
  Explorer abstractor(roads, logbook, session);
  EXPECT_THAT(steps_of(abstractor), ElementsAre("0>1", "0>2", "1>3", "2>1"));
  logbook.closed = "0>1";
  abstractor.prune({expanded_at(abstractor, 1)});
  EXPECT_THAT(steps_of(abstractor), ElementsAre("0>1", "1>3"));
}

TEST_F(Exploration, AGraphPastItsLimitIsRefused) { EXPECT_THROW(steps_with({.max_nodes = 3}), Unsupported); }

}  // namespace
}  // namespace hone
