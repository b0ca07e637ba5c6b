#include "hone/analysis/zones/zone_engine.h"

#include "hone/analysis/zones/detail/searches.h"
#include "hone/analysis/zones/zone.h"

namespace hone {
namespace {

/// Starts with 16-bit entries, which are twice as fast and half as large, and starts over if they overflow.
class NarrowFirst final : public Engine<TimedNetwork> {
 public:
  NarrowFirst(Session& session, const TimedNetwork& network, const ZoneOptions& options,
              detail::ZoneWatcher watcher)
      : session_(session),
        network_(network),
        options_(options),
        watcher_(std::move(watcher)),
        search_(detail::make_covering_search<std::int16_t>(session, network, options, watcher_)) {}

  Result<TimedNetwork> check() override {
    try {
      return search_->check();
    } catch (const BoundOverflow&) {
      if (std::exchange(wide_, true)) throw;
    }
    ++session_.stats.counts["zones.widened"];
    search_.reset();
    search_ = detail::make_covering_search<std::int32_t>(session_, network_, options_, watcher_);
    return search_->check();
  }

 private:
  Session& session_;
  const TimedNetwork& network_;
  ZoneOptions options_;
  detail::ZoneWatcher watcher_;
  std::unique_ptr<Engine<TimedNetwork>> search_;
  bool wide_ = false;
};

}  // namespace

std::unique_ptr<Engine<TimedNetwork>> detail::make_reachability_search(Session& session,
                                                                       const TimedNetwork& network,
                                                                       const ZoneOptions& options,
                                                                       ZoneWatcher watcher) {
  return std::make_unique<NarrowFirst>(session, network, options, std::move(watcher));
}

std::unique_ptr<Engine<TimedNetwork>> make_zone_engine(Session& session, const TimedNetwork& network,
                                                       const ZoneOptions& options) {
  if (network.query.stays) return detail::make_liveness_search(session, network, options);
  if (options.abstraction == ZoneOptions::Abstraction::Interpolants)
    return detail::make_lazy_search(session, network, options.observer);
  return detail::make_reachability_search(session, network, options);
}

}  // namespace hone
