#pragma once

#include <cstdint>
#include <span>

#include "hone/analysis/concepts.h"

namespace hone {

using NodeId = std::uint32_t;

/// Watches a search. Override what you need; the rest does nothing.
class Observer {
 public:
  struct NodeEvent {
    enum class Kind : std::uint8_t { Added, Expanded, Covered, Removed };
    Kind kind;
    NodeId node;  ///< Reused after its removal.
    LocationId location;
  };
  struct RefinementEvent {
    std::span<const Hint> hints;                 ///< One for each state of the spurious path.
    std::size_t first_wrong;                     ///< The first state that lacks what its hint says.
    std::span<const LocationId> locations = {};  ///< Of each state, if a precision learns the hints.
  };

  virtual ~Observer() = default;

  /// Before each round of abstraction, counted from 1 in each call of `cegar`.
  virtual void on_iteration(std::size_t /*number*/) {}
  virtual void on_node(const NodeEvent& /*event*/) {}
  virtual void on_refinement(const RefinementEvent& /*event*/) {}
};

}  // namespace hone
