#include <algorithm>
#include <ranges>
#include <set>

#include "hone/core/timed/semantics.h"

namespace hone::detail {
namespace {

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

bool is_upper_bound(const ClockConstraint& constraint) { return constraint.left && !constraint.right; }

}  // namespace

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

std::vector<Conjunction> TimedSemantics::live_regions(Discrete state) {
  load(state);
  enter();
  const Conjunction invariant = invariant_;
  const bool can_wait = !is_urgent();
  std::vector<Conjunction> regions;
  steps_of_any_priority(state, [&](const TimedStep& step) {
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
  if (network_.query.stays) return {};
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

bool TimedSemantics::is_weak(Move move) const {
  const auto event = processes_[move.process].edges[move.edge].event;
  return event && weak_.contains({move.process, *event});
}

std::optional<Conjunction> TimedSemantics::where(const Condition& condition, Discrete state,
                                                 bool in_deadlock) {
  load(state);
  machine_.run(condition.prelude);
  if (machine_.fault() != 0) throw Unsupported("an error at run time in a liveness query");
  machine_.deadlock() = in_deadlock ? 1 : 0;
  Conjunction constraints;
  return condition.formula.append(machine_, constraints) ? std::optional(constraints) : std::nullopt;
}

// A state from which a run goes on is no deadlock, so the query's `deadlock` matters only for its end.
std::optional<Conjunction> TimedSemantics::stays(Discrete state) {
  std::optional<Conjunction> moving = where(stays_, state, false);
  if (const std::optional<Conjunction> stuck = where(stays_, state, true); stuck && stuck != moving)
    throw Unsupported("a liveness query that a run can keep to only by being in a deadlock");
  return moving;
}

bool TimedSemantics::keep_within(KeptStep& step) {
  const std::optional<Conjunction> within = step.fault ? std::nullopt : stays(step.target);
  if (within) step.invariant.insert(step.invariant.end(), within->begin(), within->end());
  return within.has_value();
}

std::vector<Region> TimedSemantics::endings(Discrete state) {
  const Conjunction within = stays(state).value();
  const bool may_be_stuck = where(stays_, state, true).has_value();
  load(state);
  enter();
  const Conjunction invariant = invariant_;
  const bool can_wait = !is_urgent();
  const auto is_endless = [](const Conjunction& where) {
    return std::ranges::none_of(where, is_upper_bound);
  };
  const bool can_wait_for_ever = can_wait && is_endless(invariant) && is_endless(within);
  if (can_wait_for_ever && may_be_stuck) return {Region()};
  std::vector<Conjunction> going_on = live_regions(state);
  std::vector<Region> regions;
  for (const Conjunction& live : going_on) {
    if (can_wait_for_ever && is_endless(live)) regions.push_back({live});
  }
  if (!may_be_stuck) return regions;
  for (const ClockConstraint& bound : within) {
    if (!can_wait || !is_upper_bound(bound)) continue;
    Conjunction beyond = invariant;
    beyond.push_back(bound.negated());
    going_on.push_back(past(beyond));
  }
  return {{{}, std::move(going_on)}};
}

std::vector<ClockFormula::Atom> TimedSemantics::atoms() const {
  std::vector<ClockFormula::Atom> all = query().atoms();
  const auto gather = [&](const Condition& condition) {
    std::ranges::copy(condition.formula.atoms(), std::back_inserter(all));
  };
  for (const Process& process : processes_) {
    for (const Location& at : process.locations) gather(at.invariant);
    for (const Edge& edge : process.edges) gather(edge.guard);
  }
  return all;
}

std::int32_t TimedSemantics::greatest_constant() const {
  std::int32_t greatest = 0;
  for (const auto& [shape, bounds] : atoms()) {
    if (shape.left && shape.right) throw Unsupported("a constraint on two clocks, with a liveness query");
    greatest = std::max(greatest, shape.left ? bounds.high : -bounds.low);
  }
  return greatest;
}

std::vector<ClockConstraint> TimedSemantics::diagonals() {
  constexpr std::size_t most_diagonals = 1024;
  std::vector<ClockFormula::Atom> atoms = this->atoms();
  std::erase_if(atoms, [](const ClockFormula::Atom& atom) { return !atom.shape.left || !atom.shape.right; });
  std::set<ClockConstraint> found;
  for (auto [constraint, bounds] : atoms) {
    for (constraint.bound = bounds.low; constraint.bound <= bounds.high; ++constraint.bound) {
      found.insert(std::min(constraint, constraint.negated()));
      if (found.size() > most_diagonals)
        throw Unsupported("more than " + std::to_string(most_diagonals) +
                          " constraints on differences of clocks");
    }
  }
  for (const TimedNetwork::Process& process : network_.processes) {
    for (const TimedNetwork::Edge& edge : process.edges) {
      if (!found.empty() && std::ranges::count(effects(edge).copied, true) > 0)
        throw Unsupported("copying a clock in a model that constrains differences of clocks", edge.origin);
    }
  }
  return {found.begin(), found.end()};
}

}  // namespace hone::detail
