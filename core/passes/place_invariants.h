#pragma once

#include "hone/core/budget.h"
#include "hone/core/passes/pass.h"
#include "hone/core/transition_system.h"

namespace hone {

/// Whether each variable is an integer, and each transition a relation that only adds constants to some.
bool is_vector_addition_system(const Context& ctx, const TransitionSystem& system);

/// For such a system: the weighted sums that no transition changes, and that a variable is not negative where
/// the guards show that.
std::vector<Term> place_invariants(Context& ctx, const TransitionSystem& system, const Budget& budget);

/// Adds those to its constraint. Any other system stays as it is.
Transformed<TransitionSystem, TransitionSystem> assume_place_invariants(Context& ctx,
                                                                        const TransitionSystem& system,
                                                                        const Budget& budget);

}  // namespace hone
