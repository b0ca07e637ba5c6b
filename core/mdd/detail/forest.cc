#include "hone/core/mdd/detail/forest.h"

#include <algorithm>

namespace hone::mdd {

Forest::Forest(const Budget& budget, std::size_t memory_bytes, std::size_t first_collection)
    : budget_(budget), memory_bytes_(memory_bytes) {
  constexpr std::size_t bytes_for_each = 200;
  least_collection_ =
      memory_bytes == 0 ? first_collection : std::min(first_collection, memory_bytes / bytes_for_each);
  next_collection_ = least_collection_;
}

NodeId Forest::child(NodeId node, Index value) const {
  const auto found = std::ranges::lower_bound(edges(node), value, {}, &Edge::value);
  return found != edges(node).end() && found->value == value ? found->child : kEmpty;
}

Set Forest::make(Branches branches) {
  poll();
  std::erase_if(branches, [](const auto& branch) { return branch.second.is_empty(); });
  if (branches.empty()) return {};
  std::ranges::sort(branches, {}, &Branches::value_type::first);
  std::vector<Edge> own;
  own.reserve(branches.size());
  for (auto& [value, below] : branches) {
    if (!own.empty() && own.back().value == value) {
      below = unite(own.back().child, below.node());
      own.pop_back();
    }
    own.push_back({value, below.node()});
  }
  collect_if_due();
  if (const auto known = unique_.find(std::span<const Edge>(own)); known != unique_.end()) return set(*known);
  if (free_.empty()) {
    free_.push_back(static_cast<NodeId>(nodes_.size()));
    nodes_.emplace_back();
  }
  const NodeId node = free_.back();
  free_.pop_back();
  weight_ += own.size() + 1;
  nodes_[node].edges = std::move(own);
  unique_.insert(node);
  return set(node);
}

Set Forest::combine(Operation operation, NodeId a, NodeId b) {
  if (a == b) return set(operation == Difference ? kEmpty : a);
  if (a == kEmpty) return set(operation == Union ? b : kEmpty);
  if (b == kEmpty) return set(operation == Intersection ? kEmpty : a);
  if (operation != Difference && a > b) std::swap(a, b);
  return cached({operation, a, b}, [&] {
    Branches branches;
    branches.reserve(edges(a).size() + edges(b).size());
    for (const auto [value, below] : edges(a))
      branches.emplace_back(value, combine(operation, below, child(b, value)));
    for (const auto [value, below] : edges(operation == Union ? b : kEmpty)) {
      if (child(a, value) == kEmpty) branches.emplace_back(value, set(below));
    }
    return make(std::move(branches));
  });
}

std::vector<NodeId> Forest::nodes_of(NodeId root) const {
  std::vector<NodeId> found;
  if (root > kUnit) found.push_back(root);
  // Level by level, since each path passes them all.
  absl::flat_hash_set<NodeId> seen{kUnit};
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const Edge edge : edges(found[next])) {
      if (seen.insert(edge.child).second) found.push_back(edge.child);
    }
  }
  std::ranges::reverse(found);
  return found;
}

Number Forest::count(NodeId root) const {
  absl::flat_hash_map<NodeId, Number> counts{{kEmpty, 0}, {kUnit, 1}};
  for (const NodeId node : nodes_of(root)) {
    Number sum;
    for (const Edge edge : edges(node)) sum += counts.at(edge.child);
    counts.emplace(node, sum);
  }
  return counts.at(root);
}

void Forest::collect_if_due() {
  if (weight_ + results_.size() < next_collection_) return;
  std::vector<bool> is_live(nodes_.size());
  std::vector<NodeId> open{kEmpty, kUnit};
  for (NodeId node = 0; node < nodes_.size(); ++node) {
    if (nodes_[node].holders > 0) open.push_back(node);
  }
  for (weight_ = 0; !open.empty();) {
    const NodeId node = open.back();
    open.pop_back();
    if (is_live[node]) continue;
    is_live[node] = true;
    weight_ += edges(node).size() + 1;
    for (const Edge edge : edges(node)) open.push_back(edge.child);
  }
  results_.clear();
  for (NodeId node = 0; node < nodes_.size(); ++node) {
    if (is_live[node] || edges(node).empty()) continue;
    unique_.erase(node);
    nodes_[node].edges = std::vector<Edge>();
    free_.push_back(node);
  }
  // Each collection also forgets results, so they must become rarer while there is room.
  const bool has_room = memory_bytes_ == 0 || resident_bytes() < memory_bytes_ / 3;
  if (has_room) least_collection_ += least_collection_ / 2;
  next_collection_ = weight_ + std::max(has_room ? weight_ : weight_ / 4, least_collection_);
  ++collections_;
}

}  // namespace hone::mdd
