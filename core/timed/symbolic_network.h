#pragma once

#include "hone/core/budget.h"
#include "hone/core/timed/network.h"
#include "hone/core/transition_system.h"

namespace hone::detail {

/// A network as a transition system over its locations, data, clocks and fault, with the same verdict.
/// It begins with every location at -1. Each transition is a `Relation`: the start or a step, and the delay
/// after it.
struct SymbolicNetwork {
  /// Throws `Unsupported` on a query about deadlock, on a `while` loop and on too many steps.
  SymbolicNetwork(Context& ctx, const TimedNetwork& network, const Budget& budget);

  struct Step {
    Relation relation;
    std::vector<TimedNetwork::Move> moves;
    std::vector<LocationId> start;  ///< If there are no moves.
    bool faults;                    ///< Then it only sets the fault.
  };

  TransitionSystem system() const;

  std::vector<Variable> variables;
  std::vector<Step> steps;
  Term delay;  ///< The only local of any step.
  Term unstarted;
  Term invariant;  ///< Of the current locations.
  Term urgent;     ///< Time cannot pass.
  Term bad;
};

}  // namespace hone::detail
