#pragma once

#include <vector>

#include "hone/checkers/covering/detail/tuples.h"

namespace hone::covering::detail {

/// A group that acts on rows whose columns all have one level: rotations of the columns, each combined with
/// each of some permutations of the values. An array is then made of the images of a few starter rows.
struct Symmetry {
  using Permutation = std::vector<int>;

  int columns = 0;
  int cycle = 1;  ///< Columns rotate in blocks of this many. One may be left over, and stays.
  std::vector<Permutation> value_maps = {};
  /// The values below this never move. Their tuples have short orbits, and are left to an array of their own.
  int fixed_values = 0;
  bool constant_rows = false;  ///< Whether each other value has a row to itself, for the same reason.

  int level() const { return static_cast<int>(value_maps.front().size()); }
  int order() const { return cycle * static_cast<int>(value_maps.size()); }
  int rotated(int column, int turns) const;
  /// Appends the images of the row, its own among them.
  void develop(const Row& starter, Rows& rows) const;
};

/// The groups worth trying, of an order up to `max_order`, the largest first. Some have a spare column.
std::vector<Symmetry> symmetries(int level, int columns, int max_order);

/// The orbits of the tuples that the starters must show. It is enough to show one tuple of each.
struct Orbits {
  /// Stands for all tuples that are left to other rows.
  static constexpr int kGiven = 0;

  Orbits(const TupleSpace& space, const Symmetry& symmetry);

  int size() const { return static_cast<int>(first_member.size()) - 1; }

  std::vector<int> orbit_of;
  std::vector<Cell> members;  ///< The tuples of each orbit, one after the other.
  std::vector<int> first_member = {0, 0};
};

}  // namespace hone::covering::detail
