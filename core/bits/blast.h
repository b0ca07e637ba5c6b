#pragma once

#include "hone/core/bits/netlist.h"
#include "hone/core/budget.h"
#include "hone/core/passes/pass.h"
#include "hone/core/transition_system.h"

namespace hone::bits {

/// Whether each statement is one `Relation`, as `blast` needs.
bool has_only_relations(const TransitionSystem& system);

/// Bit-blasts a system over Booleans, enumerations, bit-vectors and arrays. An array of more than
/// `most_array_bits` becomes a `Memory`. Inputs and latches keep the order of their variables; whatever else
/// is needed comes after them. Throws `Unsupported` on any other system.
Transformed<TransitionSystem, Netlist> blast(Context& ctx, const TransitionSystem& system,
                                             std::size_t most_array_bits, const Budget& budget);

}  // namespace hone::bits
