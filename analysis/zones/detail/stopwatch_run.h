#pragma once

#include "hone/core/timed/semantics.h"
#include "hone/solver/solver.h"

namespace hone::detail {

/// As `timed_run`, where clocks may stand still. Nothing if no delays fit the path.
std::optional<TimedNetwork::Counterexample> stopwatch_run(Backend& backend, const TimedNetwork& network,
                                                          TimedSemantics& semantics,
                                                          std::span<const std::uint32_t> path);

}  // namespace hone::detail
