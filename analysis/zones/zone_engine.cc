#include "hone/analysis/zones/zone_engine.h"

#include "hone/analysis/zones/detail/searches.h"

namespace hone {

std::unique_ptr<Engine<TimedNetwork>> make_zone_engine(Session& session, const TimedNetwork& network,
                                                       const ZoneOptions& options) {
  if (network.query.stays) return detail::make_liveness_search(session, network, options);
  if (options.abstraction == ZoneOptions::Abstraction::Interpolants)
    return detail::make_lazy_search(session, network, options.observer);
  return detail::make_reachability_search(session, network, options);
}

}  // namespace hone
