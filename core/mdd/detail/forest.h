#pragma once

#include <deque>
#include <span>
#include <tuple>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include "hone/core/budget.h"
#include "hone/core/number.h"

namespace hone::mdd {

using NodeId = std::uint32_t;
/// The place of a value among those that its variable has been seen with.
using Index = std::uint32_t;

class Forest;

/// A set of tuples. While it lives, its nodes are not collected.
class Set {
 public:
  Set() = default;
  Set(Forest& forest, NodeId node);
  Set(const Set& other) : Set() {
    *this = other.forest_ == nullptr ? Set() : Set(*other.forest_, other.node_);
  }
  Set(Set&& other) noexcept
      : forest_(std::exchange(other.forest_, nullptr)), node_(std::exchange(other.node_, 0)) {}
  Set& operator=(Set other) noexcept {
    std::swap(forest_, other.forest_);
    std::swap(node_, other.node_);
    return *this;
  }
  ~Set();

  NodeId node() const { return node_; }
  bool is_empty() const { return node_ == 0; }
  bool operator==(const Set& other) const { return node_ == other.node_; }

 private:
  Forest* forest_ = nullptr;
  NodeId node_ = 0;
};

/// Quasi-reduced multi-valued decision diagrams: each path passes every level, and equal sets are one node.
/// A `NodeId` is valid while a `Set` holds it or a node above it.
class Forest {
 public:
  static constexpr NodeId kEmpty = 0;
  static constexpr NodeId kUnit = 1;  ///< The empty tuple, below the last level.

  struct Edge {
    Index value;
    NodeId child;

    auto operator<=>(const Edge&) const = default;
    template <class H>
    friend H AbslHashValue(H state, Edge edge) {
      return H::combine(std::move(state), std::uint64_t{edge.value} << 32U | edge.child);
    }
  };
  using Branches = std::vector<std::pair<Index, Set>>;
  /// What an operation was, and its arguments.
  using Key = std::tuple<std::uint32_t, NodeId, std::uint32_t>;

  /// It collects garbage when it has doubled, and sooner near `memory_bytes`, unless that is 0.
  explicit Forest(const Budget& budget, std::size_t memory_bytes = 0,
                  std::size_t first_collection = std::size_t{1} << 22U);
  Forest(const Forest&) = delete;
  Forest& operator=(const Forest&) = delete;

  Set set(NodeId node) { return {*this, node}; }
  /// By ascending value.
  std::span<const Edge> edges(NodeId node) const { return nodes_[node].edges; }
  NodeId child(NodeId node, Index value) const;
  /// The branches may be empty, in any order, and several for one value.
  Set make(Branches branches);

  Set unite(NodeId a, NodeId b) { return combine(Union, a, b); }
  Set intersect(NodeId a, NodeId b) { return combine(Intersection, a, b); }
  Set subtract(NodeId a, NodeId b) { return combine(Difference, a, b); }
  Number count(NodeId root) const;
  /// All but the two terminals, children first.
  std::vector<NodeId> nodes_of(NodeId root) const;

  /// A number for the keys of a further operation.
  std::uint32_t new_operation() { return operations_++; }
  template <class Compute>
  Set cached(Key key, Compute compute) {
    if (const auto known = results_.find(key); known != results_.end()) return set(known->second);
    Set result = compute();
    results_.emplace(key, result.node());
    return result;
  }

  /// Cheap enough for any loop.
  void poll() {
    if (++polls_ % 256 == 0) budget_.poll();
  }

  /// How often garbage has been collected. Afterwards, the number of a node that no set held may be
  /// another's.
  std::uint64_t collections() const { return collections_; }

 private:
  friend class Set;
  enum Operation : std::uint8_t { Union, Intersection, Difference, FirstOther };

  struct Node {
    std::vector<Edge> edges;
    std::uint32_t holders = 0;
  };
  struct ByEdges {
    using is_transparent = void;
    const Forest* forest;

    std::span<const Edge> view(NodeId node) const { return forest->edges(node); }
    static std::span<const Edge> view(std::span<const Edge> edges) { return edges; }
    std::size_t operator()(const auto& key) const {
      return absl::HashOf(absl::MakeConstSpan(view(key).data(), view(key).size()));
    }
    bool operator()(const auto& a, const auto& b) const { return std::ranges::equal(view(a), view(b)); }
  };

  Set combine(Operation operation, NodeId a, NodeId b);
  void collect_if_due();

  const Budget& budget_;
  std::size_t memory_bytes_;
  std::deque<Node> nodes_{2};
  std::vector<NodeId> free_;
  absl::flat_hash_set<NodeId, ByEdges, ByEdges> unique_{0, ByEdges{this}, ByEdges{this}};
  absl::flat_hash_map<Key, NodeId> results_;
  std::uint32_t operations_ = FirstOther;
  std::size_t weight_ = 0;  ///< Nodes and edges.
  std::size_t least_collection_;
  std::size_t next_collection_;
  std::uint64_t collections_ = 0;
  std::uint64_t polls_ = 0;
};

inline Set::Set(Forest& forest, NodeId node) : forest_(&forest), node_(node) {
  ++forest.nodes_[node].holders;
}
inline Set::~Set() {
  if (forest_ != nullptr) --forest_->nodes_[node_].holders;
}

}  // namespace hone::mdd
