#pragma once

#include "hone/formalisms/c/lowered.h"

namespace hone::c::detail {

/// The program as Horn clauses without a stack. A location of a procedure is a predicate over the values that
/// the procedure was entered with and the present ones, so its exit is a summary that all calls share.
HornSystem to_clauses(Context& ctx, const Lowered& lowered, const Budget& budget);

Run to_run(const Context& ctx, const Lowered& lowered, const HornSystem& clauses,
           const HornSystem::Counterexample& derivation);

}  // namespace hone::c::detail
