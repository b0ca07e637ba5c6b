#pragma once

#include "hone/analysis/zones/detail/local_time.h"
#include "hone/core/budget.h"
#include "hone/core/timed/semantics.h"

namespace hone::detail {

/// A path is the place of each step among those that the semantics visits, the initial one first. From the
/// step at `watched_from` on, the steps keep within a liveness query's `stays`.
std::vector<KeptStep> steps_along(TimedSemantics& semantics, std::span<const std::uint32_t> path,
                                  std::size_t watched_from = SIZE_MAX);

/// With the delay after each step.
TimedNetwork::Counterexample run_of(const TimedNetwork& network, std::span<const KeptStep> steps,
                                    std::span<const Number> delays);

/// Exact delays, as early as can be, for a path to a fault, to `end` or else to a bad state.
TimedNetwork::Counterexample timed_run(const TimedNetwork& network, TimedSemantics& semantics,
                                       std::span<const std::uint32_t> path, const Budget& budget,
                                       const std::optional<Conjunction>& end = {},
                                       std::size_t watched_from = SIZE_MAX);

/// The same for steps in local time, which it sorts by the times at which they are taken.
TimedNetwork::Counterexample timed_run(const TimedNetwork& network, TimedSemantics& semantics,
                                       std::vector<KeptStep> steps, const LocalTime& time,
                                       const Budget& budget, const std::optional<Conjunction>& end = {});

/// For a path whose steps after the first `stem` can be taken for ever.
TimedNetwork::Counterexample timed_lasso(const Context& ctx, const TimedNetwork& network,
                                         TimedSemantics& semantics, std::vector<std::uint32_t> path,
                                         std::size_t stem, std::size_t watched_from, const Budget& budget);

}  // namespace hone::detail
