#pragma once

#include "hone/core/threads/concurrent_program.h"
#include "hone/formalisms/drawing/detail/picture.h"

namespace hone::detail {

/// The execution graph of a run under a memory model: the events of each thread in order, with `rf` and `co`
/// between them.
Picture draw_execution(const Context& ctx, const ConcurrentProgram& program, const Run& run);

}  // namespace hone::detail
