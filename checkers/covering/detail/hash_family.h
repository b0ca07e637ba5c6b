#pragma once

#include <optional>

#include "hone/checkers/covering/detail/field.h"
#include "hone/checkers/covering/detail/problem.h"

namespace hone::covering::detail {

/// Searches for a covering perfect hash family: layers that each give every column a point, so that each set
/// of columns has independent points in some layer. A layer makes nearly `order ^ strength` rows. Gives the
/// rows of the family with the fewest layers found, of two or more and at most `layers`.
std::optional<Rows> hash_family_array(Problem& problem, const Field& field, int layers, std::int64_t steps);

}  // namespace hone::covering::detail
