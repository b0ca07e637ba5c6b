#pragma once

#include "hone/analysis/zones/zone_engine.h"

namespace hone::detail {

/// Throws `BoundOverflow` if the zones outgrow `B`.
template <class B>
std::unique_ptr<Engine<TimedNetwork>> make_covering_search(Session& session, const TimedNetwork& network,
                                                           const ZoneOptions& options);

std::unique_ptr<Engine<TimedNetwork>> make_lazy_search(Session& session, const TimedNetwork& network,
                                                       Observer* observer);

std::unique_ptr<Engine<TimedNetwork>> make_liveness_search(Session& session, const TimedNetwork& network);

}  // namespace hone::detail
