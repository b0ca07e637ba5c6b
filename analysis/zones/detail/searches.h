#pragma once

#include "hone/analysis/zones/zone_engine.h"

namespace hone::detail {

/// It is shown each zone before that is expanded, and may end the search with a run. The path is that of
/// `timed_run`.
using ZoneWatcher = std::function<std::optional<TimedNetwork::Counterexample>(
    std::span<const std::int32_t> state, absl::FunctionRef<std::vector<ClockConstraint>()> zone,
    absl::FunctionRef<std::vector<std::uint32_t>()> path)>;

/// Throws `BoundOverflow` if the zones outgrow `B`.
template <class B>
std::unique_ptr<Engine<TimedNetwork>> make_covering_search(Session& session, const TimedNetwork& network,
                                                           const ZoneOptions& options, ZoneWatcher watcher);

/// A covering search whose integers are as wide as it needs.
std::unique_ptr<Engine<TimedNetwork>> make_reachability_search(Session& session, const TimedNetwork& network,
                                                               const ZoneOptions& options,
                                                               ZoneWatcher watcher = {});

std::unique_ptr<Engine<TimedNetwork>> make_lazy_search(Session& session, const TimedNetwork& network,
                                                       Observer* observer);

std::unique_ptr<Engine<TimedNetwork>> make_liveness_search(Session& session, const TimedNetwork& network,
                                                           const ZoneOptions& options);

}  // namespace hone::detail
