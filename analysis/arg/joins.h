#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "hone/analysis/arg/graph.h"

namespace hone {

/// Which nodes of a graph may be merged, and which have been.
///
/// A joined node stays on its own path of the tree, but its state also holds what other paths bring. So a
/// path through it may be spurious whatever is tracked, and may hide a real one. Where refinement does not
/// remove such a path, its locations are separated: their joined nodes are pruned, and nothing is merged
/// there again.
class Joins {
 public:
  /// Offers a new node to those that are explored before and after it.
  void offer(const ArgGraph& graph, NodeId node);
  /// The waiting and expanded nodes at the node's location that no join has taken in, oldest first.
  std::vector<NodeId> partners(const ArgGraph& graph, NodeId node);
  /// The node's state now includes those of `taken`. It `has_grown` if that made it larger.
  void record(const ArgGraph& graph, NodeId node, std::span<const NodeId> taken, bool has_grown);

  /// Before a cut is pruned: suspects the joins on the paths that it refutes, and separates them if such a
  /// path has been refuted before.
  void suspect(const ArgGraph& graph, std::span<const NodeId> cut);
  /// Before exploring again: separates the suspects if nothing was learnt. Returns the nodes to prune.
  std::vector<NodeId> settle(const ArgGraph& graph, bool has_learnt);

 private:
  /// Ids are reused, so a node is known by its serial too.
  struct Handle {
    NodeId node;
    std::uint64_t serial;
  };

  bool is_joined(const ArgGraph& graph, NodeId node) const;
  void suspect_path(const ArgGraph& graph, std::span<const NodeId> path);

  std::map<LocationId, std::vector<Handle>> offered_;
  std::map<NodeId, std::uint64_t> joined_;
  std::set<std::vector<std::pair<std::uint32_t, LocationId>>> refuted_;
  std::set<LocationId> suspects_;
  std::set<LocationId> separated_;
};

}  // namespace hone
