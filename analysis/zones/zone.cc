#include "hone/analysis/zones/zone.h"

#include <algorithm>

#include "hone/analysis/zones/detail/kernels.h"

namespace hone {
namespace {

using detail::kAtMostZero;
using detail::kInfinity;

// Out of line, so that the checks are small enough to be inlined.
[[noreturn, gnu::noinline]] void overflow() { throw BoundOverflow(); }
[[noreturn, gnu::noinline]] void no_such_clock() { throw std::out_of_range("the zone has no such clock"); }

void require_fit(bool fits) {
  if (!fits) overflow();
}

template <class B>
B narrowed(std::int64_t entry) {
  require_fit(std::abs(entry) <= detail::kLargest<B>);
  return static_cast<B>(entry);
}

template <class B>
B entry_of(const ClockConstraint& constraint) {
  return narrowed<B>((2 * std::int64_t{constraint.bound}) + (constraint.strict ? 0 : 1));
}

template <class B>
B shifted(B entry, std::int64_t by) {
  return entry == kInfinity<B> ? entry : narrowed<B>(entry + (2 * by));
}

}  // namespace

template <class B>
BasicLuBounds<B>::BasicLuBounds(std::size_t clocks)
    : twice_lower_(clocks + 1, detail::kNoLowerBound),
      minus_upper_(detail::padded<B>(clocks + 1), kInfinity<B>) {
  twice_lower_[0] = 0;
  minus_upper_[0] = kAtMostZero;
}

template <class B>
void BasicLuBounds<B>::raise(Clock clock, std::int32_t lower, std::int32_t upper) {
  const std::size_t i = static_cast<std::size_t>(clock) + 1;
  B& twice_lower = twice_lower_.at(i);
  if (lower >= 0) twice_lower = std::max(twice_lower, narrowed<B>(2 * std::int64_t{lower}));
  if (upper >= 0)
    minus_upper_[i] = std::min(minus_upper_[i], narrowed<B>(kAtMostZero - (2 * std::int64_t{upper})));
}

template <class B>
BasicZone<B>::BasicZone(std::size_t clocks)
    : size_(clocks + 1),
      stride_(detail::padded<B>(size_)),
      kernels_(&detail::best_kernels<B>()),
      entries_(size_ * stride_, kInfinity<B>) {
  for (std::size_t i = 0; i < size_; ++i) std::fill_n(&at(i, 0), size_, kAtMostZero);
}

template <class B>
BasicZone<B> BasicZone<B>::universe(std::size_t clocks) {
  BasicZone zone(clocks);
  for (std::size_t i = 0; i < clocks; ++i) zone.free(Clock(i));
  return zone;
}

template <class B>
inline std::size_t BasicZone<B>::index(std::optional<Clock> clock) const {
  const std::size_t i = clock ? static_cast<std::size_t>(*clock) + 1 : 0;
  if (i >= size_) no_such_clock();
  return i;
}

template <class B>
bool BasicZone<B>::constrain(const ClockConstraint& constraint) {
  const std::size_t i = index(constraint.left);
  const std::size_t j = index(constraint.right);
  const B bound = entry_of<B>(constraint);
  if (bound >= at(i, j)) return true;
  if (at(j, i) != kInfinity<B> && detail::bound_sum(at(j, i), bound) < kAtMostZero) return false;
  require_fit(kernels_->tighten(entries_.data(), size_, i, j, bound));
  return true;
}

template <class B>
bool BasicZone<B>::constrain(std::span<const ClockConstraint> constraints) {
  return std::ranges::all_of(constraints,
                             [&](const ClockConstraint& constraint) { return constrain(constraint); });
}

template <class B>
void BasicZone<B>::up(std::span<const Clock> stopped) {
  for (std::size_t i = 1; i < size_; ++i) {
    if (std::ranges::count(stopped, Clock(i - 1)) > 0) continue;
    at(i, 0) = kInfinity<B>;
    for (const Clock clock : stopped) at(i, index(clock)) = kInfinity<B>;
  }
}

template <class B>
void BasicZone<B>::down() {
  for (std::size_t j = 1; j < size_; ++j) {
    at(0, j) = kAtMostZero;
    for (std::size_t i = 1; i < size_; ++i) at(0, j) = std::min(at(0, j), at(i, j));
  }
}

template <class B>
void BasicZone<B>::assign(std::size_t clock, std::size_t source, std::int32_t offset) {
  if (offset < 0) throw std::invalid_argument("a clock cannot be set back");
  for (std::size_t other = 0; other < size_; ++other) {
    if (other == clock) continue;
    at(clock, other) = offset == 0 ? at(source, other) : shifted(at(source, other), offset);
    at(other, clock) = offset == 0 ? at(other, source) : shifted(at(other, source), -std::int64_t{offset});
  }
}

template <class B>
void BasicZone<B>::free(Clock clock) {
  const std::size_t freed = index(clock);
  for (std::size_t other = 0; other < size_; ++other) {
    if (other == freed) continue;
    at(freed, other) = kInfinity<B>;
    at(other, freed) = at(other, 0);
  }
}

template <class B>
void BasicZone<B>::extrapolate(const BasicLuBounds<B>& bounds) {
  require_fit(kernels_->extrapolate(entries_.data(), size_,
                                    {bounds.twice_lower_.data(), bounds.minus_upper_.data()}));
}

template <class B>
bool BasicZone<B>::entails(const ClockConstraint& constraint) const {
  return at(index(constraint.left), index(constraint.right)) <= entry_of<B>(constraint);
}

template <class B>
bool BasicZone<B>::is_included_in(const BasicZone& other) const {
  return kernels_->is_included(entries_.data(), other.entries_.data(), size_);
}

template <class B>
bool BasicZone<B>::is_simulated_by(const BasicZone& other, const BasicLuBounds<B>& bounds) const {
  return kernels_->is_simulated({entries_.data(), stride_}, {other.entries_.data(), stride_}, size_,
                                {bounds.twice_lower_.data(), bounds.minus_upper_.data()});
}

template <class B>
std::vector<ClockConstraint> BasicZone<B>::constraints() const {
  const auto clock = [](std::size_t i) { return i == 0 ? std::nullopt : std::optional(Clock(i - 1)); };
  const auto follows_from_the_rest = [&](std::size_t i, std::size_t j) {
    if (i == 0) return at(0, j) == kAtMostZero;
    return j != 0 && at(i, 0) != kInfinity<B> && detail::bound_sum(at(i, 0), at(0, j)) == at(i, j);
  };
  std::vector<ClockConstraint> result;
  for (std::size_t i = 0; i < size_; ++i) {
    for (std::size_t j = 0; j < size_; ++j) {
      if (i != j && at(i, j) != kInfinity<B> && !follows_from_the_rest(i, j))
        result.push_back({clock(i), clock(j), at(i, j) >> 1, (at(i, j) & 1) == 0});
    }
  }
  return result;
}

template class BasicLuBounds<std::int16_t>;
template class BasicLuBounds<std::int32_t>;
template class BasicZone<std::int16_t>;
template class BasicZone<std::int32_t>;

}  // namespace hone
