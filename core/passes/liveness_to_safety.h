#pragma once

#include "hone/core/passes/pass.h"
#include "hone/core/program.h"

namespace hone {

/// A program that fails where this one closes a cycle through an accepting edge. Its runs lift to lassos. Its
/// invariants do not lift, and throw `Unsupported`: with infinite data, a run need never repeat a state.
Transformed<Program, Program> liveness_to_safety(Context& ctx, const Program& program);

/// `count_acceptances` as a pass. Its invariants lift. Its runs only show that `most` is too small, and throw
/// `Unsupported`.
Transformed<Program, Program> k_liveness(const Program& program, std::uint32_t most);

}  // namespace hone
