#pragma once

#include "hone/core/budget.h"
#include "hone/core/interpreter.h"
#include "hone/core/threads/interleaving.h"

namespace hone::detail {

/// Whether the threads that move from each control are enough to come to every error.
Fault check_reduction(const Context& ctx, const ConcurrentProgram& program,
                      const threads::Interleaving& interleaving, const Budget& budget);

/// Unrolls the threads again, checks each lemma against the memory model, and then the clausal proof.
Fault check_bounded(Context& ctx, const ConcurrentProgram& program, const ConcurrentProgram::Bounded& claim,
                    const Budget& budget);

}  // namespace hone::detail
