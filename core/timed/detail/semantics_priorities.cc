// The part of `TimedSemantics` by which a step gives way to those of a higher priority.

#include <algorithm>

#include "hone/core/timed/semantics.h"

namespace hone::detail {
namespace {

/// As far as single constraints show it.
bool entails(const Conjunction& known, const ClockConstraint& claim) {
  const auto height = [](const ClockConstraint& one) { return std::pair(one.bound, !one.strict); };
  if (claim.left == claim.right) return height(claim) >= std::pair(0, true);
  return std::ranges::any_of(known, [&](const ClockConstraint& one) {
    return one.left == claim.left && one.right == claim.right && height(one) <= height(claim);
  });
}

/// Cuts the guard into parts in which the other step is not possible.
void add_parts_without(const KeptStep& other, Conjunction guard, const Conjunction& invariant,
                       std::vector<Conjunction>& parts) {
  Conjunction needs = other.guard;
  for (const ClockConstraint& constraint : other.fault ? Conjunction() : other.invariant)
    needs.push_back(before(other.updates, constraint));
  if (std::ranges::any_of(needs,
                          [&](const ClockConstraint& need) { return entails(guard, need.negated()); })) {
    parts.push_back(std::move(guard));
    return;
  }
  for (const ClockConstraint& need : needs) {
    if (entails(guard, need) || entails(invariant, need)) continue;
    parts.emplace_back(guard).push_back(need.negated());
    guard.push_back(need);
  }
  if (constexpr std::size_t most = 1 << 16; parts.size() > most)
    throw Unsupported("priorities that cut a guard into more than " + std::to_string(most) + " parts");
}

}  // namespace

void TimedSemantics::steps(Discrete source, Visitor visit) {
  if (!has_priorities_) {
    steps_of_any_priority(source, visit);
    return;
  }
  load(source);
  enter();
  const Conjunction invariant = invariant_;
  std::vector<KeptStep> all;
  steps_of_any_priority(source, [&](const TimedStep& step) { all.emplace_back(step); });
  for (const KeptStep& step : all) {
    const auto priority = network_.priority_of(step.moves);
    std::vector<Conjunction> guards{step.guard};
    for (const KeptStep& other : all) {
      if (network_.priority_of(other.moves) <= priority) continue;
      for (Conjunction& guard : std::exchange(guards, {}))
        add_parts_without(other, std::move(guard), invariant, guards);
    }
    for (const Conjunction& guard : guards) {
      TimedStep narrowed = step.view();
      narrowed.guard = guard;
      visit(narrowed);
    }
  }
}

}  // namespace hone::detail
