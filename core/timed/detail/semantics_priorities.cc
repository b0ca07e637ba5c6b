// The part of `TimedSemantics` by which a step gives way to those of a higher priority.

#include <algorithm>

#include "hone/core/timed/semantics.h"

namespace hone::detail {
namespace {

/// Each way in which the step is not possible, where all of `known` holds.
std::vector<Conjunction> ways_to_fail(const KeptStep& step, const Conjunction& known) {
  Conjunction needs = step.guard;
  for (const ClockConstraint& constraint : step.fault ? Conjunction() : step.invariant)
    needs.push_back(before(step.updates, constraint));
  std::vector<Conjunction> ways;
  for (const ClockConstraint& need : needs) {
    if (need.left == need.right && need.bound < (need.strict ? 1 : 0)) return {Conjunction()};
    if (need.left != need.right && std::ranges::count(known, need) == 0) ways.push_back({need.negated()});
  }
  return ways;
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
    Conjunction known = invariant;
    known.insert(known.end(), step.guard.begin(), step.guard.end());
    std::vector<Conjunction> guards{step.guard};
    for (const KeptStep& other : all) {
      if (!guards.empty() && network_.priority_of(other.moves) > network_.priority_of(step.moves))
        guards = combined(guards, ways_to_fail(other, known));
    }
    for (const Conjunction& guard : guards) {
      TimedStep narrowed = step.view();
      narrowed.guard = guard;
      visit(narrowed);
    }
  }
}

}  // namespace hone::detail
