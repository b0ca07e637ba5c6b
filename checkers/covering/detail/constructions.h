#pragma once

#include <vector>

#include "hone/checkers/covering/detail/field.h"
#include "hone/checkers/covering/detail/tuples.h"

namespace hone::covering::detail {

/// A vector over a field. Only the first `strength` coordinates count, and the others are zero.
using Point = std::array<int, kMaxStrength>;

/// A row for each linear form, with its value at each point. Columns whose points are independent show each
/// tuple exactly once.
Rows evaluate_forms(const Field& field, int strength, std::span<const Point> points);

/// An array that shows each tuple exactly once, with as many of the columns as the known constructions give,
/// and at least `strength + 1`. The level is from 2 to `Field::kMaxOrder`.
Rows orthogonal_array(int level, int strength, int columns);

/// Colbourn's projection, for strength 2: an orthogonal array over a larger field trades each spare value for
/// one more column. Some cells are open or out of range.
Rows projected_array(const Field& field, int level);

/// The fewest rows for binary columns at strength 2, after Katona, Kleitman and Spencer.
int fewest_binary_rows(int columns);
/// An array with just that many.
Rows binary_pairwise_array(int columns);

}  // namespace hone::covering::detail
