#include "hone/analysis/liveness/cycle_search.h"

#include <gtest/gtest.h>

#include "hone/core/graph.h"
#include "hone/core/product_lts.h"
#include "hone/tests/support/random_terms.h"

namespace hone {
namespace {

CycleGraph random_graph(std::mt19937_64& random) {
  CycleGraph graph{1, std::vector<std::vector<CycleGraph::Edge>>(1 + random() % 9)};
  for (auto& edges : graph.edges) {
    for (std::size_t left = random() % 4; left > 0; --left)
      edges.push_back({static_cast<NodeId>(random() % graph.edges.size()), random() % 6 == 0});
  }
  return graph;
}

bool has_accepting_cycle(const CycleGraph& graph) {
  Graph plain(graph.edges.size());
  for (NodeId node = 0; node < plain.size(); ++node) {
    for (const CycleGraph::Edge edge : graph.edges[node]) plain[node].push_back(edge.target);
  }
  const auto reaches = [&](NodeId from, NodeId to) {
    return distances_from(plain, {&from, 1})[to] != kUnreachable;
  };
  for (NodeId node = 0; node < plain.size(); ++node) {
    for (const CycleGraph::Edge edge : graph.edges[node]) {
      if (edge.is_accepting && reaches(0, node) && reaches(edge.target, node)) return true;
    }
  }
  return false;
}

void expect_lasso(const CycleGraph& graph, const CycleGraph::Lasso& lasso) {
  NodeId at = 0;
  for (const CycleGraph::Step step : lasso.steps)
    EXPECT_EQ(step.source, std::exchange(at, graph.target(step)));
  EXPECT_EQ(at, lasso.steps.at(lasso.loop_from).source);
  EXPECT_TRUE(std::ranges::any_of(
      std::span(lasso.steps).subspan(lasso.loop_from),
      [&](CycleGraph::Step step) { return graph.edges[step.source][step.edge].is_accepting; }));
}

TEST(CycleSearch, BothAgreeWithReachability) {
  std::mt19937_64 random(test_seed());
  for (int round = 0; round < test_rounds(2000); ++round) {
    const CycleGraph graph = random_graph(random);
    for (const CycleSearch search : {CycleSearch::OnePass, CycleSearch::Nested}) {
      const auto lasso = find_lasso(graph, search, [](NodeId /*node*/) {});
      ASSERT_EQ(lasso.has_value(), has_accepting_cycle(graph)) << round;
      if (lasso) expect_lasso(graph, *lasso);
    }
  }
}

/// Goes round so many locations, of which the last is accepting.
struct Ring {
  using Action = char;

  static LocationId initial() { return 0; }
  static bool is_error(LocationId /*location*/) { return false; }
  bool is_accepting(LocationId location) const { return location + 1 == size; }
  static bool is_accepting(Action /*action*/) { return false; }
  void moves(LocationId location, const auto& out) const { out('a', (location + 1) % size); }

  LocationId size;
};

TEST(ProductLts, StepsInTurnsOrInAnyOrder) {
  Ring first{2};
  Ring second{4};
  for (const auto& [stepping, moves, accepting] :
       {std::tuple(Stepping::Alternate, 8, 3), {Stepping::Interleave, 16, 6}}) {
    ProductLts product(first, second, stepping);
    std::vector<bool> marks;
    for (LocationId location = 0; location < product.size(); ++location)
      product.moves(location, [&](const auto& action, LocationId /*target*/) {
        marks.push_back(product.is_accepting(action));
      });
    EXPECT_EQ(product.size(), 8);
    EXPECT_EQ(marks.size(), moves);
    EXPECT_EQ(std::ranges::count(marks, true), accepting);
  }
}

}  // namespace
}  // namespace hone
