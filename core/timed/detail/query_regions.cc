#include <ranges>

#include "hone/core/timed/detail/semantics.h"

namespace hone::detail {
namespace {

/// What must hold before the updates for the constraint to hold after them.
ClockConstraint before(std::span<const ClockUpdate> updates, ClockConstraint constraint) {
  std::int64_t bound = constraint.bound;
  for (const ClockUpdate& update : std::views::reverse(updates)) {
    const bool left = constraint.left == update.clock;
    const bool right = constraint.right == update.clock;
    if (left) constraint.left = update.source;
    if (right) constraint.right = update.source;
    bound += (right ? update.offset : 0) - (left ? update.offset : 0);
  }
  constraint.bound = as_clock_bound(bound);
  return constraint;
}

/// Where the constraints come to hold after some delay: the delay is eliminated as by Fourier and Motzkin.
Conjunction past(const Conjunction& constraints) {
  Conjunction result;
  for (const ClockConstraint& lower : constraints) {
    if (lower.left || !lower.right) {
      result.push_back(lower);
      continue;
    }
    for (const ClockConstraint& upper : constraints) {
      if (upper.left && !upper.right)
        result.push_back({upper.left, lower.right, as_clock_bound(upper.bound + lower.bound),
                          upper.strict || lower.strict});
    }
  }
  return result;
}

}  // namespace

std::vector<Conjunction> TimedSemantics::live_regions(Discrete state) {
  load(state);
  enter();
  const Conjunction invariant = invariant_;
  const bool can_wait = !is_urgent();
  std::vector<Conjunction> regions;
  steps(state, [&](const TimedStep& step) {
    Conjunction possible = invariant;
    possible.insert(possible.end(), step.guard.begin(), step.guard.end());
    if (!step.fault) {
      for (const ClockConstraint& constraint : step.invariant)
        possible.push_back(before(step.updates, constraint));
    }
    regions.push_back(can_wait ? past(possible) : possible);
  });
  return regions;
}

std::vector<Region> TimedSemantics::bad_regions(Discrete state) {
  load(state);
  machine_.run(query_.prelude);
  if (machine_.fault() != 0) return {Region()};
  const auto cases_if = [&](bool deadlock) {
    machine_.deadlock() = deadlock ? 1 : 0;
    std::vector<Conjunction> cases;
    query_.formula.expand(machine_, cases);
    return cases;
  };
  std::vector<Conjunction> moving = cases_if(false);
  std::vector<Region> regions;
  if (asks_for_deadlock_) {
    const std::vector<Conjunction> stuck = cases_if(true);
    const std::vector<Conjunction> live = stuck.empty() && moving.empty() ? stuck : live_regions(state);
    for (const Conjunction& within : stuck) regions.push_back({within, live});
    moving = combined(moving, live);
  }
  for (Conjunction& within : moving) regions.push_back({std::move(within)});
  return regions;
}

}  // namespace hone::detail
