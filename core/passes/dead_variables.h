#pragma once

#include "hone/core/context.h"
#include "hone/core/passes/pass.h"
#include "hone/core/program.h"

namespace hone {

/// Makes each variable arbitrary as soon as no guard can depend on its value any more, so that states which
/// differ only in such values become one. `blocks` is a result of `to_blocks`, and so is what comes out.
Transformed<Program, Program> forget_dead_variables(Context& ctx, const Program& blocks);

}  // namespace hone
