#pragma once

#include "hone/core/mdd/space.h"

namespace hone::mdd {

/// An order in which the variables of each transition lie close together, and low.
std::vector<Term> structural_order(Context& ctx, const TransitionSystem& system, const Budget& budget);

/// These give all the states that can be reached from `start`.
Set saturate(Space& space, const Set& start);
Set breadth_first(Space& space, const Set& start);

/// A run from `start` into `goal`, which must be reachable.
Run find_run(Space& space, std::span<const Variable> variables, const Set& start, const Set& goal);

}  // namespace hone::mdd
