#pragma once

#include "hone/analysis/cegar_engine.h"
#include "hone/core/timed/network.h"
#include "hone/core/transition_system.h"

namespace hone {

/// CEGAR on a timed network, in the product of zones and the domain of data that the options name. Its proof
/// is a formula over the locations, the data, the clocks and the fault.
///
/// Throws `Unsupported` on a query about deadlock, a `while` loop, Impact, or a search order that needs
/// distances.
SafetyResult<TransitionSystem::Invariant, TimedNetwork::Counterexample> timed_cegar(
    const TimedNetwork& network, const CegarOptions& options, const CegarParts& parts);

}  // namespace hone
