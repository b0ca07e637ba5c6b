#pragma once

#include "hone/core/budget.h"
#include "hone/core/form.h"
#include "hone/core/passes/pass.h"

/// Conversions between the forms. Each goes to or from `Program`; `Transformed::then` gives the rest.
namespace hone {

/// A location for each predicate. Throws `Unsupported` on a clause with several applications in its body.
Transformed<HornSystem, Program> to_program(Context& ctx, const HornSystem& system, const Budget& budget);
/// One location, with a loop for each transition.
Transformed<TransitionSystem, Program> to_program(Context& ctx, const TransitionSystem& system,
                                                  const Budget& budget);
inline Transformed<Program, Program> to_program(Context& /*ctx*/, const Program& program,
                                                const Budget& /*budget*/) {
  return unchanged(program);
}

/// The location becomes a variable.
Transformed<Program, TransitionSystem> to_transition_system(Context& ctx, const Program& program);
/// A predicate for each location.
Transformed<Program, HornSystem> to_horn_system(Context& ctx, const Program& program, const Budget& budget);

}  // namespace hone
