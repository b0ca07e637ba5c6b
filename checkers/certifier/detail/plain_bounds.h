#pragma once

#include "hone/checkers/certifier/detail/plain_zone.h"

namespace hone::detail {

/// The certifier's own LU bounds, under which the order of `PlainZone::is_simulated_by` is a simulation among
/// valuations that agree on the diagonal constraints.
class BoundTable {
 public:
  BoundTable(const TimedNetwork& network, TimedSemantics& semantics,
             std::span<const ClockConstraint> diagonals);

  PlainBounds at(Discrete state) const;
  /// The same, into bounds that are there.
  void find(Discrete state, PlainBounds& bounds) const;

 private:
  void count(PlainBounds& bounds, const ClockFormula& formula, bool negation_matters);
  void propagate(const TimedNetwork::Process& process, TimedSemantics& semantics,
                 std::vector<PlainBounds>& bounds) const;

  std::size_t clocks_;
  bool negations_matter_;
  std::int64_t greatest_ = 0;
  PlainBounds everywhere_;
  std::vector<std::vector<PlainBounds>> by_location_;
  std::vector<std::vector<std::vector<std::size_t>>> bounded_;  ///< The clocks that have a bound there.
};

}  // namespace hone::detail
