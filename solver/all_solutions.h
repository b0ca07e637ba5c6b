#pragma once

#include "hone/core/mdd/space.h"
#include "hone/solver/solver.h"

namespace hone {

/// Lists the choices of a step for a decision diagram. It makes its solver on first use.
mdd::AllSolutions all_solutions_by(Backend& backend);

}  // namespace hone
