#pragma once

#include "hone/core/budget.h"
#include "hone/core/passes/pass.h"
#include "hone/core/transition_system.h"

namespace hone::nets {

/// Structural reductions for the property of a net: dead and irrelevant parts go, parallel places and
/// transitions become one, and transitions that nothing observes are agglomerated with their neighbours.
/// Throws `Unsupported` on any other system, and on reset arcs.
Transformed<TransitionSystem, TransitionSystem> reduce_net(Context& ctx, const TransitionSystem& system,
                                                           const Budget& budget);

}  // namespace hone::nets
