#pragma once

#include <vector>

#include "hone/solver/solver.h"

namespace hone {

/// A formula equivalent to "there are values of `variables` for which `formula` holds". It has no new
/// quantifier, unless a few rounds of projection did not get rid of it. The solver must be empty.
Term eliminate(Context& ctx, Solver& solver, std::vector<Term> variables, Term formula);

}  // namespace hone
