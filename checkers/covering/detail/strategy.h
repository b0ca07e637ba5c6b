#pragma once

#include "hone/checkers/covering/detail/problem.h"

namespace hone::covering::detail {

/// Shares the steps among the constructions and the searches, and gives the smallest array that they find.
/// `rows` is the result of the first `grow`.
Rows improve(Problem& problem, Rows rows, std::int64_t steps);

}  // namespace hone::covering::detail
