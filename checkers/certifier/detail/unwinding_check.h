#pragma once

#include "hone/core/budget.h"
#include "hone/core/interpreter.h"

namespace hone::detail {

/// Executes the program as the proof says, encodes it, and checks the clausal proof. It uses no solver.
/// Throws `Unsupported` if the evidence has no proof.
Fault check_unwinding(const Context& ctx, const Program& program, const Unwinding& unwinding,
                      const Budget& budget);

}  // namespace hone::detail
