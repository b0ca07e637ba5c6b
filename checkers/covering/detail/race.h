#pragma once

#include <functional>
#include <optional>

#include "hone/checkers/covering/detail/problem.h"

namespace hone::covering::detail {

/// Makes a covering array whose columns all have the given level, within some steps.
using SmallerArray = std::function<Rows(int level, std::int64_t steps)>;

/// Looks for a symmetric array of fewer than `rows` rows, as if all columns had the first one's level and
/// there were no rule. Which group has one is not known beforehand, so they race: after each round, the half
/// that came closest goes on.
std::optional<Rows> symmetric_array(Problem& problem, int columns, std::size_t rows, std::int64_t steps,
                                    const SmallerArray& smaller_array);

}  // namespace hone::covering::detail
