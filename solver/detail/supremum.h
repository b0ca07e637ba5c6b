#pragma once

#include "hone/solver/optimiser.h"

namespace hone::detail {

/// The least upper bound of an integer or a real. The solver holds just the formula, which has a model.
/// `height` is a variable of the objective's sort that neither of them mentions.
Optimum supremum(Backend& backend, Solver& solver, Term formula, Term objective, Term height,
                 Optimiser::Effort effort);

}  // namespace hone::detail
