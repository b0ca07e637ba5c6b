#pragma once

#include "hone/checkers/covering/detail/problem.h"

namespace hone::covering::detail {

/// Makes a covering array by IPOG-F, a column at a time, and marks the impossible tuples. It keeps what it
/// can of `start`, whose rows may be too short or too long, be forbidden, and hold values out of range.
Rows grow(Problem& problem, const Rows& start = {});

}  // namespace hone::covering::detail
