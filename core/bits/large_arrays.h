#pragma once

#include "hone/core/passes/pass.h"
#include "hone/core/transition_system.h"

/// Passes that make the arrays of more than `most_array_bits` easier for the bit-level engines. They take a
/// system whose statements are relations.
namespace hone::bits {

/// Gives a cell a variable of its own if its index never changes, and the system compares that with
/// something. A proof then needs no axioms for that cell.
Transformed<TransitionSystem, TransitionSystem> track_cells(Context& ctx, const TransitionSystem& system,
                                                            std::size_t most_array_bits);

/// Some circuits take the next state as an input, and compare it with what it should be. This lets such an
/// array be only one of those that it is compared with. Every run is then one of the system, but some are
/// lost, so the lift of a proof throws `Unsupported`. A system without such inputs stays as it is.
Transformed<TransitionSystem, TransitionSystem> define_array_inputs(Context& ctx,
                                                                    const TransitionSystem& system,
                                                                    std::size_t most_array_bits);

}  // namespace hone::bits
