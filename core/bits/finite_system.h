#pragma once

#include "hone/core/passes/pass.h"
#include "hone/core/program.h"
#include "hone/core/transition_system.h"

namespace hone::bits {

/// `to_transition_system` for a result of `to_blocks`, such that `blast` takes it: the location is an
/// enumeration, each statement is one relation, and variables that nothing reads are left out,
/// unless they are kept to count the states.
Transformed<Program, TransitionSystem> to_finite_system(Context& ctx, const Program& blocks,
                                                        bool keeps_unread = false);

}  // namespace hone::bits
