#pragma once

#include <span>
#include <vector>

#include "hone/core/timed/network.h"

namespace hone {

namespace detail {
template <class B>
struct Kernels;
template <class B>
class ZonePool;
template <class B>
struct ZoneRewriting;
}  // namespace detail

/// A bound has outgrown the integers of a zone, which is of no use afterwards.
class BoundOverflow : public Unsupported {
 public:
  BoundOverflow() : Unsupported("a bound on clocks that outgrows the integers of a zone") {}
};

template <class B>
class BasicZone;

/// For each clock, the greatest constant that it may yet be compared with from below (L, as in `x > 3`) and
/// from above (U). At first there is none; a clock that keeps none is inactive.
template <class B>
class BasicLuBounds {
 public:
  explicit BasicLuBounds(std::size_t clocks);

  /// A negative constant decides its comparison, and so counts for nothing.
  void raise(Clock clock, std::int32_t lower, std::int32_t upper);

 private:
  friend class BasicZone<B>;
  friend class detail::ZonePool<B>;

  std::vector<B> twice_lower_;
  std::vector<B> minus_upper_;
};

/// A convex, non-empty set of valuations of clocks: a difference bound matrix that is always closed.
/// `B` is `std::int32_t`, or `std::int16_t` for constants up to 4,095. Nothing overflows silently: every
/// operation may throw `BoundOverflow`. Two zones in one call must have the same clocks.
template <class B>
class BasicZone {
 public:
  static BasicZone zero(std::size_t clocks) { return BasicZone(clocks); }
  static BasicZone universe(std::size_t clocks);

  std::size_t clocks() const { return size_ - 1; }

  /// False, leaving the zone as it was, if nothing would be left of it.
  [[nodiscard]] bool constrain(const ClockConstraint& constraint);
  /// The same, but those before the one that fails stay.
  [[nodiscard]] bool constrain(std::span<const ClockConstraint> constraints);
  /// Lets any time pass. If some clocks stand still, it gives the least zone that has all such valuations.
  void up(std::span<const Clock> stopped = {});
  /// Adds the valuations from which some delay leads into the zone.
  void down();
  /// The value or offset must not be negative.
  void reset(Clock clock, std::int32_t value = 0) { assign(index(clock), 0, value); }
  void copy(Clock clock, Clock source, std::int32_t offset = 0) {
    assign(index(clock), index(source), offset);
  }
  /// Lets the clock have any value.
  void free(Clock clock);
  /// Forgets what the bounds cannot tell apart, which frees the inactive clocks. Finitely many zones result.
  void extrapolate(const BasicLuBounds<B>& bounds);

  bool entails(const ClockConstraint& constraint) const;
  bool is_included_in(const BasicZone& other) const;
  /// Whether `other` has, for each valuation here, one that can do all that it can within the bounds.
  bool is_simulated_by(const BasicZone& other, const BasicLuBounds<B>& bounds) const;
  /// Constraints that define the zone, given that no clock is negative.
  std::vector<ClockConstraint> constraints() const;

  bool operator==(const BasicZone& other) const { return entries_ == other.entries_; }

 private:
  friend class detail::ZonePool<B>;
  friend struct detail::ZoneRewriting<B>;

  explicit BasicZone(std::size_t clocks);
  std::size_t index(std::optional<Clock> clock) const;
  B& at(std::size_t i, std::size_t j) { return entries_[(i * stride_) + j]; }
  B at(std::size_t i, std::size_t j) const { return entries_[(i * stride_) + j]; }
  void assign(std::size_t clock, std::size_t source, std::int32_t offset);

  std::size_t size_;
  std::size_t stride_;
  const detail::Kernels<B>* kernels_;
  std::vector<B> entries_;
};

using Zone = BasicZone<std::int32_t>;
using LuBounds = BasicLuBounds<std::int32_t>;

}  // namespace hone
