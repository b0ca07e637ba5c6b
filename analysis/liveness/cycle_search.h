#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <absl/functional/function_ref.h>

#include "hone/analysis/observer.h"

namespace hone {

/// The shape of a graph of states, without them and their actions. Its first nodes are the roots.
struct CycleGraph {
  struct Edge {
    NodeId target;
    bool is_accepting;
  };
  /// An edge, by its source and its place there.
  struct Step {
    NodeId source;
    std::uint32_t edge;
  };
  /// A path from a root, whose steps from `loop_from` on are a cycle with an accepting edge.
  struct Lasso {
    std::vector<Step> steps;
    std::size_t loop_from = 0;
  };

  NodeId target(Step step) const { return edges[step.source][step.edge].target; }
  /// Without an accepting cycle: for each node, the most accepting edges on a path to it.
  std::vector<std::uint32_t> acceptances() const;

  std::size_t roots = 0;
  std::vector<std::vector<Edge>> edges;
};

enum class CycleSearch : std::uint8_t {
  OnePass,  ///< Couvreur's search, which merges components as it finds cycles.
  Nested,   ///< Nested depth-first search.
};

/// Searches on the fly: `expand` must see to it that a node has its edges, and may add nodes.
std::optional<CycleGraph::Lasso> find_lasso(const CycleGraph& graph, CycleSearch search,
                                            absl::FunctionRef<void(NodeId)> expand);

}  // namespace hone
