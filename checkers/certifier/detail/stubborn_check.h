#pragma once

#include "hone/core/budget.h"
#include "hone/core/interpreter.h"

namespace hone::detail {

/// Why the steps do not show that a net is safe. Throws `MalformedInvariant` if the system is no net whose
/// transitions only add constants.
Fault check_stubborn_steps(Context& ctx, const TransitionSystem& system,
                           std::span<const TransitionSystem::Step> steps, const Budget& budget);

}  // namespace hone::detail
