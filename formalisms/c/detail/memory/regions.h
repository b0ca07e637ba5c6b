#pragma once

#include <map>
#include <vector>

#include "hone/formalisms/c/detail/memory/usage.h"

namespace hone::c::detail {

/// Some bytes of an object, which no access shares with the others.
struct Region {
  /// The type of all its accesses; an unsigned type if they agree only in their size; or else a byte.
  ir::Type cell;
  Use::Tags tags = {};
  /// The offsets of its cells if they are few, and otherwise empty.
  std::vector<std::int64_t> offsets = {};
  Congruence all = {};  ///< The offsets of its cells, however many.
};

/// An object is bytes. This finds the largest cells for which that makes no difference.
struct Partition {
  Partition(const Flat::Object& object, const Use& use);

  std::vector<Region> regions;
  std::map<Access, std::size_t> places;  ///< Among the regions.
};

/// A float or a `_Bool` is not any bytes of its size, and a NaN loses its bits. Where a store only passes one
/// on, and bytes may be read or written at either end, this makes it pass on an integer. Returns whether it
/// has changed any.
bool move_bits_instead_of_values(Flat& flat, const PointsTo& points_to,
                                 const std::vector<Partition>& objects);

}  // namespace hone::c::detail
