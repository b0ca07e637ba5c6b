#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <queue>
#include <span>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include "hone/analysis/arg/search_order.h"
#include "hone/core/statistics.h"

namespace hone {

inline constexpr NodeId kNoNode = std::numeric_limits<NodeId>::max();

/// The shape of an abstract reachability graph, without its states and actions: a forest with covering
/// edges, the waitlist, and the reached set. Every change goes through it, so the three always agree.
class ArgGraph {
 public:
  enum class Status : std::uint8_t { Waiting, Expanded, Covered, Error, Removed };
  using Ids = absl::InlinedVector<std::uint32_t, 4>;

  struct Node {
    Status status = Status::Waiting;
    LocationId location = 0;
    NodeId parent = kNoNode;
    std::uint32_t move = 0;  ///< Which of the parent's moves leads here.
    std::uint32_t depth = 0;
    NodeId coverer = kNoNode;
    std::uint64_t serial = 0;  ///< Grows with each node that is added.
    Ids children = {};
    Ids covered = {};
    Ids moves_to_redo = {};  ///< Of an expanded node that has lost children to pruning.
  };

  ArgGraph(SearchOrder order, Statistics& stats, Observer* observer);

  const Node& operator[](NodeId node) const { return nodes_[node]; }
  /// One more than the largest id in use.
  std::size_t capacity() const { return nodes_.size(); }
  std::span<const NodeId> roots() const { return roots_; }
  /// The nodes at error locations, oldest first.
  std::span<const NodeId> errors() const { return errors_; }
  /// From a root down to `node`.
  std::vector<NodeId> path_to(NodeId node) const;
  std::optional<NodeId> ancestor_at(NodeId from, LocationId location) const;

  /// Adds a root, if `parent` is `kNoNode`, or a child.
  NodeId add(NodeId parent, std::uint32_t move, LocationId location, bool is_error);
  /// The next node that is waiting, has moves to redo or is to be revisited. It stays next until it is dealt
  /// with.
  std::optional<NodeId> next();
  /// Marks a node as having all its children, and enters it in the reached set.
  void set_expanded(NodeId node, std::size_t shape, std::size_t key);
  /// Makes every expanded node come up in `next` once more, since its moves may have changed.
  void revisit_expanded();
  /// An expanded node loses its descendants.
  void cover(NodeId node, NodeId coverer);
  void uncover(NodeId node);
  /// Removes the nodes and their descendants. What they covered waits again, and so do the moves that led
  /// to them, unless those are known to be impossible.
  void prune(std::span<const NodeId> cut, bool redo_moves = true);

  /// The youngest expanded node that `accepts`, among those at the location with the key for their shape.
  std::optional<NodeId> find_reached(LocationId location,
                                     absl::FunctionRef<std::size_t(std::size_t shape)> key,
                                     absl::FunctionRef<bool(NodeId)> accepts) const;

  /// Solid edges lead to children and dashed ones to coverers.
  std::string to_dot(absl::FunctionRef<std::string(NodeId)> node_label,
                     absl::FunctionRef<std::string(NodeId)> label_of_edge_into) const;

 private:
  /// A waitlist entry counts only while its ticket is the node's.
  struct Entry {
    std::int64_t priority;
    std::uint64_t ticket;
    NodeId node;
    auto operator<=>(const Entry&) const = default;
  };
  struct Filing {
    std::uint64_t ticket = 0;
    std::size_t shape = 0;
    std::size_t key = 0;
  };
  using Buckets = absl::flat_hash_map<std::size_t, Ids>;

  void enqueue(NodeId node);
  void leave_reached_set(NodeId node);
  void remove_subtree(NodeId root);
  void announce(Observer::NodeEvent::Kind kind, NodeId node);

  SearchOrder order_;
  Observer* observer_;
  std::vector<std::uint64_t*> event_counts_;
  std::vector<Node> nodes_;
  std::vector<Filing> filings_;
  std::vector<NodeId> free_;
  std::vector<NodeId> roots_;
  std::vector<NodeId> errors_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> waitlist_;
  absl::flat_hash_map<LocationId, std::map<std::size_t, Buckets>> reached_;
  std::uint64_t clock_ = 0;
};

}  // namespace hone
