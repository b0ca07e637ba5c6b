#pragma once

#include "hone/solver/solver.h"

namespace hone::detail {

/// Whether the violation of an obligation can happen. `solver` is one of the back end, and is left as it was.
/// What solvers are slow at is first tried in other ways, of which only `Unsat` is believed.
Answer can_happen(Backend& backend, Solver& solver, Term violation);

}  // namespace hone::detail
