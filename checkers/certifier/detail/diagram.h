#pragma once

#include "hone/core/budget.h"
#include "hone/core/interpreter.h"

namespace hone::detail {

/// Checks an invariant that is a decision diagram, by one image for each transition. Nothing if it is none,
/// or if a step of the system needs a solver.
std::optional<Fault> check_diagram(Context& ctx, const TransitionSystem& system,
                                   const TransitionSystem::Invariant& invariant, const Budget& budget);

}  // namespace hone::detail
