#pragma once

#include "hone/core/passes/pass.h"
#include "hone/core/threads/interleaving.h"

namespace hone {

/// The interleavings of the threads as one program. With `reduces`, it leaves out those that only reorder
/// independent steps. The `ignored` variables are not in it, so they make no steps depend on each other; a
/// counterexample may then not lift. The program must outlive the lift. Throws `Unsupported` on a memory
/// model, and on too many combinations of locations.
Transformed<ConcurrentProgram, Program> to_interleavings(Context& ctx, const ConcurrentProgram& program,
                                                         bool reduces, const Budget& budget,
                                                         const std::vector<Term>& ignored = {});

}  // namespace hone
