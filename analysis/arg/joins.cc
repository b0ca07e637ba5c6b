#include "hone/analysis/arg/joins.h"

#include <algorithm>

namespace hone {

void Joins::offer(const ArgGraph& graph, NodeId node) {
  if (graph[node].status == ArgGraph::Status::Waiting && !separated_.contains(graph[node].location))
    offered_[graph[node].location].push_back({node, graph[node].serial});
}

std::vector<NodeId> Joins::partners(const ArgGraph& graph, NodeId node) {
  if (separated_.contains(graph[node].location)) return {};
  std::vector<Handle>& offered = offered_[graph[node].location];
  std::erase_if(offered, [&](const Handle& handle) {
    const ArgGraph::Node& other = graph[handle.node];
    return handle.node == node || other.serial != handle.serial || other.status == ArgGraph::Status::Covered;
  });
  std::vector<NodeId> others;
  for (const Handle& handle : offered) others.push_back(handle.node);
  // A node that was covered or taken in is no longer on offer when it comes to be explored after all.
  offer(graph, node);
  return others;
}

void Joins::record(const ArgGraph& graph, NodeId node, std::span<const NodeId> taken, bool has_grown) {
  const std::set<NodeId> gone(taken.begin(), taken.end());
  std::erase_if(offered_[graph[node].location],
                [&](const Handle& handle) { return gone.contains(handle.node); });
  if (has_grown) joined_[node] = graph[node].serial;
}

bool Joins::is_joined(const ArgGraph& graph, NodeId node) const {
  const auto found = joined_.find(node);
  return found != joined_.end() && found->second == graph[node].serial;
}

void Joins::suspect(const ArgGraph& graph, std::span<const NodeId> cut) {
  // A refiner that is after other nodes than errors shows its paths only by where it cuts them.
  for (const NodeId end : graph.errors().empty() ? cut : graph.errors()) {
    const std::vector<NodeId> path = graph.path_to(end);
    if (std::ranges::find_first_of(path, cut) != path.end()) suspect_path(graph, path);
  }
}

void Joins::suspect_path(const ArgGraph& graph, std::span<const NodeId> path) {
  std::vector<std::pair<std::uint32_t, LocationId>> steps;
  std::set<LocationId> joins;
  for (const NodeId node : path) {
    steps.emplace_back(graph[node].move, graph[node].location);
    if (is_joined(graph, node)) joins.insert(graph[node].location);
  }
  if (joins.empty()) return;
  const bool recurs = !refuted_.insert(std::move(steps)).second;
  (recurs ? separated_ : suspects_).merge(joins);
}

std::vector<NodeId> Joins::settle(const ArgGraph& graph, bool has_learnt) {
  if (!has_learnt) separated_.merge(suspects_);
  suspects_.clear();
  std::erase_if(joined_, [&](const auto& entry) { return graph[entry.first].serial != entry.second; });
  std::vector<NodeId> cut;
  for (const auto& [node, serial] : joined_) {
    if (separated_.contains(graph[node].location)) cut.push_back(node);
  }
  return cut;
}

}  // namespace hone
