#pragma once

#include <vector>

#include "hone/core/timed/semantics.h"

namespace hone::detail {

/// For each clock, after an entry of 0 for zero: the greatest constant that it may be compared with from
/// below and from above. A negative one means none.
struct PlainBounds {
  explicit PlainBounds(std::size_t clocks);
  /// Whether anything rose.
  bool raise(std::size_t index, std::int64_t below, std::int64_t above);

  bool operator==(const PlainBounds&) const = default;
  template <class H>
  friend H AbslHashValue(H state, const PlainBounds& bounds) {
    return H::combine(std::move(state), bounds.lower, bounds.upper);
  }

  std::vector<std::int64_t> lower;
  std::vector<std::int64_t> upper;
};

/// The certifier's own closed difference bound matrix: textbook loops, on integers too wide to overflow.
class PlainZone {
 public:
  static PlainZone zero(std::size_t clocks) { return PlainZone(clocks + 1); }
  /// Nothing if the constraints contradict each other.
  static std::optional<PlainZone> of(std::size_t clocks, std::span<const ClockConstraint> constraints);

  static std::size_t index(std::optional<Clock> clock) {
    return clock ? static_cast<std::size_t>(*clock) + 1 : 0;
  }

  /// False if nothing is left, and then the zone is of no more use.
  bool constrain(std::span<const ClockConstraint> constraints);
  /// Does what follows the guard of a step. False if the zone becomes empty.
  bool finish(const TimedStep& step);

  /// Whether, for each valuation v here, `other` has a w such that w(x) < v(x) only if w(x) > L(x), and
  /// w(x) > v(x) only if v(x) > U(x).
  bool is_simulated_by(const PlainZone& other, const PlainBounds& bounds) const;
  bool meets(const Region& region) const;
  bool entails(const ClockConstraint& constraint) const;
  /// As `SwapSorter` defines them.
  void find_ages(std::vector<std::int32_t>& ages) const;
  void swap_clocks(std::span<const std::uint32_t> counterparts);

  bool operator==(const PlainZone&) const = default;
  template <class H>
  friend H AbslHashValue(H state, const PlainZone& zone) {
    return H::combine(std::move(state), zone.entries_);
  }

 private:
  /// 2c for `< c`, and 2c + 1 for `<= c`.
  using Bound = std::int64_t;

  explicit PlainZone(std::size_t size);
  Bound& at(std::size_t i, std::size_t j) { return entries_[(i * size_) + j]; }
  Bound at(std::size_t i, std::size_t j) const { return entries_[(i * size_) + j]; }
  void update(const ClockUpdate& update);
  void let_time_pass(std::span<const Clock> stopped);
  bool bound_above(std::span<const ClockConstraint> constraints);
  void shorten_through(std::size_t i, Bound link, std::size_t j);
  bool avoids(std::span<const Conjunction> others) const;

  std::size_t size_;
  std::vector<Bound> entries_;
};

}  // namespace hone::detail
