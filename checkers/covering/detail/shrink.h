#pragma once

#include "hone/checkers/covering/detail/incidence.h"
#include "hone/checkers/covering/detail/problem.h"

namespace hone::covering::detail {

/// Takes rows out of a covering array, one at a time, and repairs the rest by a tabu search.
/// Gives the last complete array when it has `fewest` rows or the steps are spent.
Rows shrink(Problem& problem, const Incidence& incidence, Rows rows, std::size_t fewest, std::int64_t steps);

}  // namespace hone::covering::detail
