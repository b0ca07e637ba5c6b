#pragma once

#include <span>
#include <vector>

#include "hone/core/evaluator.h"

namespace hone::detail {

/// Projects numeric variables away from literals in which they occur only as summands, choosing among
/// the cases by the model: Loos and Weispfenning's method for reals, and Cooper's for integers.
std::vector<Term> project_linear(Context& ctx, std::span<const Term> literals,
                                 std::span<const Term> variables, Evaluator& model);

}  // namespace hone::detail
