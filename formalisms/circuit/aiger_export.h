#pragma once

#include "hone/core/budget.h"
#include "hone/core/context.h"
#include "hone/core/transition_system.h"

namespace hone::detail {

/// Each statement must be a relation. Throws `Unsupported` on what has no circuit of a bearable size.
std::string write_aiger(Context& ctx, const TransitionSystem& system, bool is_binary, const Budget& budget);

}  // namespace hone::detail
