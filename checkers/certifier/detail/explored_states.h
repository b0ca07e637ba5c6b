#pragma once

#include "hone/core/budget.h"
#include "hone/core/interpreter.h"

namespace hone::detail {

/// The value of each variable at the start. Throws `MalformedInvariant` unless the system plainly has one
/// start.
std::vector<Value> only_start(Context& ctx, const TransitionSystem& system);

/// That an atom has another value than the labelling claims for all states. Throws `MalformedInvariant`.
Term against_constants(Context& ctx, const Temporal& ctl, const TransitionSystem::Labelling& claim);

/// Takes the constants for granted. Why the steps do not settle the formula as claimed, whatever lies beyond
/// them.
Fault check_explored_states(Context& ctx, const TransitionSystem& system, const Temporal& ctl,
                            const TransitionSystem::Labelling& claim, const Budget& budget);

}  // namespace hone::detail
