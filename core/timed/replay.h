#pragma once

#include "hone/core/interpreter.h"
#include "hone/core/timed/network.h"

namespace hone {

/// Replays a timed run with the evaluator and exact delays. `visit` receives the state after 0, 1, 2, ...
/// steps, and then once more after the last delay. Any input is safe to pass. Throws `Unsupported` if the run
/// ends in an open fault.
Fault replay(const Context& ctx, const TimedNetwork& network, const TimedNetwork::Counterexample& run,
             StateVisitor visit = kIgnoreStates);

/// The first process whose initial locations all have an invariant that is false at the start.
std::optional<std::uint32_t> process_that_cannot_start(const Context& ctx, const TimedNetwork& network);

/// Each process at its location in `start`, the data at its initial values, and the clocks at zero.
Valuation initial_state(const Context& ctx, const TimedNetwork& network, std::span<const LocationId> start);

/// The locations and cells of a state, in the order of `TimedNetwork::state_names`.
std::vector<Number> discrete_part(const TimedNetwork& network, const Valuation& state);

}  // namespace hone
