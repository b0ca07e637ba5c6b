#pragma once

#include "hone/core/budget.h"
#include "hone/core/timed/semantics.h"

namespace hone::detail {

/// A `TimedStep` that owns what it refers to.
struct KeptStep {
  explicit KeptStep(const TimedStep& step);

  TimedStep view() const { return {moves, guard, updates, target, invariant, can_wait, fault}; }

  std::vector<TimedNetwork::Move> moves;
  Conjunction guard;
  std::vector<ClockUpdate> updates;
  std::vector<std::int32_t> target;
  Conjunction invariant;
  bool can_wait;
  bool fault;
};

/// Exact delays, as early as can be, for a path to a fault, to `end` or else to a bad state. It is given as
/// the place of each step among those that the semantics visits, the initial one first.
TimedNetwork::Counterexample timed_run(const TimedNetwork& network, TimedSemantics& semantics,
                                       std::span<const std::uint32_t> path, const Budget& budget,
                                       const std::optional<Conjunction>& end = {});

/// For a path whose steps after the first `stem` can be taken for ever.
TimedNetwork::Counterexample timed_lasso(const Context& ctx, const TimedNetwork& network,
                                         TimedSemantics& semantics, std::vector<std::uint32_t> path,
                                         std::size_t stem, const Budget& budget);

}  // namespace hone::detail
