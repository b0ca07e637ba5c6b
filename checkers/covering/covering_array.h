#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "hone/core/budget.h"

/// Covering arrays: few rows in which every `strength` columns show every combination of their values.
namespace hone::covering {

/// For each column, the index of a value.
using Row = std::vector<int>;
/// In a row, a column that has no value yet.
inline constexpr int kOpen = -1;

/// Whether the open columns of a row can be filled so that it is allowed.
using Rule = std::function<bool(std::span<const int> row)>;

struct Request {
  std::vector<int> levels = {};  ///< For each column, how many values it has.
  int strength = 2;              ///< From 1 to 6. With fewer columns than that, all are combined.
  Rule allows = {};              ///< Without one, every row is allowed.
  std::uint64_t seed = 0;
  /// Scales the work that goes into shrinking, which is counted in steps, not in time. 0 does none.
  double effort = 1;
};

struct Array {
  std::vector<Row> rows = {};     ///< Each is allowed, and has no open column.
  std::uint64_t covered = 0;      ///< How many tuples the rows show.
  std::uint64_t impossible = 0;   ///< The other tuples: no allowed row shows them.
  std::size_t rows_at_first = 0;  ///< Before shrinking.
};

/// The same request gives the same array. Throws `std::invalid_argument` on a level below 1 or a strength out
/// of range, and `std::length_error` if there are too many tuples to keep track of.
Array generate(const Request& request, Budget& budget);

}  // namespace hone::covering
