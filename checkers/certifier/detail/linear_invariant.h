#pragma once

#include "hone/core/budget.h"
#include "hone/core/transition_system.h"

namespace hone::detail {

/// Whether the formula is a conjunction of linear constraints that each transition plainly keeps, as it does
/// a place invariant or a marked trap of a net. If not, a solver may still show that.
bool is_plainly_inductive(Context& ctx, const TransitionSystem& system, Term formula, const Budget& budget);

}  // namespace hone::detail
