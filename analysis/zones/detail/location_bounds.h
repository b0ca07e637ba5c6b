#pragma once

#include "hone/analysis/zones/zone.h"
#include "hone/core/timed/semantics.h"

namespace hone::detail {

/// The LU bounds of each location: the constants that a process can compare a clock with before it sets it.
/// Those of a discrete state are the greatest among its locations.
class LocationBounds {
 public:
  LocationBounds(const TimedNetwork& network, TimedSemantics& semantics);

  template <class B>
  void raise(Discrete state, BasicLuBounds<B>& bounds) const {
    for (const Entry& entry : everywhere_) bounds.raise(entry.clock, entry.lower, entry.upper);
    for (std::size_t process = 0; process < by_location_.size(); ++process) {
      for (const Entry& entry : by_location_[process][state[process]])
        bounds.raise(entry.clock, entry.lower, entry.upper);
    }
  }

  /// Zones stand in for each other only if they are on the same side of each of these.
  const std::vector<ClockConstraint>& diagonals() const { return diagonals_; }

 private:
  struct Entry {
    Clock clock;
    std::int32_t lower;
    std::int32_t upper;
  };
  class Table;

  std::vector<ClockConstraint> diagonals_;
  std::vector<Entry> everywhere_;
  std::vector<std::vector<std::vector<Entry>>> by_location_;
  std::int32_t greatest_ = 0;
};

}  // namespace hone::detail
