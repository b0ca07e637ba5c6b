#include "hone/checkers/certifier/detail/plain_zone.h"

#include <algorithm>

#include <absl/container/inlined_vector.h>

namespace hone::detail {
namespace {

constexpr std::int64_t kUnbounded = INT64_MAX;

constexpr std::int64_t below(std::int64_t constant) { return 2 * constant; }
constexpr std::int64_t at_most(std::int64_t constant) { return (2 * constant) + 1; }

std::int64_t bound_of(const ClockConstraint& constraint) {
  return constraint.strict ? below(constraint.bound) : at_most(constraint.bound);
}

bool is_upper(const ClockConstraint& constraint) { return constraint.left && !constraint.right; }

/// Strict if either is.
std::int64_t finite_sum(std::int64_t a, std::int64_t b) { return a + b - ((a | b) & 1); }

std::int64_t plus(std::int64_t a, std::int64_t b) {
  return a == kUnbounded || b == kUnbounded ? kUnbounded : finite_sum(a, b);
}

}  // namespace

PlainBounds::PlainBounds(std::size_t clocks) : lower(clocks + 1, -1), upper(clocks + 1, -1) {
  lower[0] = upper[0] = 0;
}

bool PlainBounds::raise(std::size_t index, std::int64_t below, std::int64_t above) {
  const bool rises = below > lower[index] || above > upper[index];
  lower[index] = std::max(lower[index], below);
  upper[index] = std::max(upper[index], above);
  return rises;
}

PlainZone::PlainZone(std::size_t size) : size_(size), entries_(size * size, at_most(0)) {}

std::optional<PlainZone> PlainZone::of(std::size_t clocks, std::span<const ClockConstraint> constraints) {
  PlainZone zone(clocks + 1);
  for (std::size_t i = 1; i <= clocks; ++i) {
    for (std::size_t j = 0; j <= clocks; ++j) zone.at(i, j) = i == j ? at_most(0) : kUnbounded;
  }
  for (const ClockConstraint& constraint : constraints) {
    Bound& entry = zone.at(index(constraint.left), index(constraint.right));
    entry = std::min(entry, bound_of(constraint));
  }
  for (std::size_t k = 0; k <= clocks; ++k) {
    if (zone.at(k, k) < at_most(0)) return std::nullopt;
    zone.shorten_through(k, at_most(0), k);
  }
  return zone;
}

void PlainZone::shorten_through(std::size_t i, Bound link, std::size_t j) {
  const std::size_t size = size_;
  constexpr std::size_t usual_size = 32;
  absl::InlinedVector<std::pair<std::size_t, Bound>, usual_size> onward;
  for (std::size_t to = 0; to < size; ++to) {
    if (at(j, to) != kUnbounded) onward.emplace_back(to, at(j, to));
  }
  for (std::size_t from = 0; from < size; ++from) {
    Bound* const row = &at(from, 0);
    const Bound to_j = plus(row[i], link);
    if (to_j == kUnbounded || to_j > row[j]) continue;
    for (const auto& [to, bound] : onward) row[to] = std::min(row[to], finite_sum(to_j, bound));
  }
}

bool PlainZone::constrain(std::span<const ClockConstraint> constraints) {
  return std::ranges::all_of(constraints, [&](const ClockConstraint& constraint) {
    const std::size_t i = index(constraint.left);
    const std::size_t j = index(constraint.right);
    const Bound bound = bound_of(constraint);
    if (plus(bound, at(j, i)) < at_most(0)) return false;
    if (bound < at(i, j)) shorten_through(i, bound, j);
    return true;
  });
}

void PlainZone::update(const ClockUpdate& update) {
  const std::size_t clock = index(update.clock);
  const std::size_t source = index(update.source);
  for (std::size_t other = 0; other < size_; ++other) {
    if (other == clock) continue;
    at(clock, other) = plus(at(source, other), at_most(update.offset));
    at(other, clock) = plus(at(other, source), at_most(-update.offset));
  }
}

bool PlainZone::finish(const TimedStep& step) {
  for (const ClockUpdate& one : step.updates) update(one);
  // An upper bound that holds after a delay held before it.
  for (const ClockConstraint& constraint : step.invariant) {
    if (!is_upper(constraint) && !constrain({&constraint, 1})) return false;
  }
  if (step.can_wait) let_time_pass(step.stopped);
  return bound_above(step.invariant) && constrain(step.invariant);
}

/// Applies all upper bounds at once. A shortest path passes zero only once, so it uses only one of them.
bool PlainZone::bound_above(std::span<const ClockConstraint> constraints) {
  bool has_changed = false;
  for (const ClockConstraint& constraint : constraints) {
    if (!is_upper(constraint) || entails(constraint)) continue;
    has_changed = true;
    const std::size_t clock = index(constraint.left);
    for (std::size_t i = 0; i < size_; ++i)
      at(i, 0) = std::min(at(i, 0), plus(at(i, clock), bound_of(constraint)));
    if (at(0, 0) < at_most(0)) return false;
  }
  if (has_changed) shorten_through(0, at_most(0), 0);
  return true;
}

bool PlainZone::entails(const ClockConstraint& constraint) const {
  return at(index(constraint.left), index(constraint.right)) <= bound_of(constraint);
}

void PlainZone::find_ages(std::vector<std::int32_t>& ages) const {
  ages.assign(size_ - 1, 0);
  for (std::size_t x = 1; x < size_; ++x) {
    for (std::size_t y = 1; y < size_; ++y) ages[x - 1] += at(x, y) > at(y, x) ? 1 : 0;
  }
}

void PlainZone::swap_clocks(std::span<const std::uint32_t> counterparts) {
  for (std::size_t x = 1; x < size_; ++x) {
    const std::size_t y = counterparts[x - 1] + 1;
    if (y <= x) continue;
    for (std::size_t i = 0; i < size_; ++i) std::swap(at(x, i), at(y, i));
    for (std::size_t i = 0; i < size_; ++i) std::swap(at(i, x), at(i, y));
  }
}

/// With a clock that stands still, the result has more valuations than a delay can give.
void PlainZone::let_time_pass(std::span<const Clock> stopped) {
  for (std::size_t i = 1; i < size_; ++i) {
    if (std::ranges::count(stopped, i, [](Clock clock) { return index(clock); }) > 0) continue;
    at(i, 0) = kUnbounded;
    for (const Clock clock : stopped) at(i, index(clock)) = kUnbounded;
  }
}

/// The test of Herbreteau, Srivathsan and Walukiewicz, "Better abstractions for timed automata" (2012).
bool PlainZone::is_simulated_by(const PlainZone& other, const PlainBounds& bounds) const {
  for (std::size_t y = 0; y < size_; ++y) {
    if (bounds.lower[y] < 0) continue;
    for (std::size_t x = 0; x < size_; ++x) {
      if (other.at(y, x) < at(y, x) && bounds.upper[x] >= 0 && at(0, x) >= at_most(-bounds.upper[x]) &&
          plus(other.at(y, x), below(-bounds.lower[y])) < at(0, x))
        return false;
    }
  }
  return true;
}

/// Whether some valuation here is in none of the others.
bool PlainZone::avoids(std::span<const Conjunction> others) const {
  while (!others.empty() && !PlainZone(*this).constrain(others[0])) others = others.subspan(1);
  if (others.empty()) return true;
  PlainZone rest = *this;
  for (const ClockConstraint& constraint : others[0]) {
    if (PlainZone beyond = rest;
        beyond.constrain(std::array{constraint.negated()}) && beyond.avoids(others.subspan(1)))
      return true;
    rest.constrain({&constraint, 1});
  }
  return false;
}

bool PlainZone::meets(const Region& region) const {
  PlainZone part = *this;
  return part.constrain(region.within) && part.avoids(region.outside);
}

}  // namespace hone::detail
