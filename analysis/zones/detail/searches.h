#pragma once

#include "hone/analysis/zones/detail/local_time.h"
#include "hone/analysis/zones/zone_engine.h"

namespace hone::detail {

/// It is shown each zone before that is expanded, and may end the search with a run. The path is that of
/// `timed_run`.
using ZoneWatcher = std::function<std::optional<TimedNetwork::Counterexample>(
    std::span<const std::int32_t> state, absl::FunctionRef<std::vector<ClockConstraint>()> zone,
    absl::FunctionRef<std::vector<std::uint32_t>()> path)>;

/// How one covering search goes.
struct ZonePlan {
  ZoneOptions options;
  ZoneWatcher watcher;
  LocalTime time;
  std::vector<TimedNetwork::Swap> swaps = {};  ///< Only without local time.
};

class ZoneSearch {
 public:
  virtual ~ZoneSearch() = default;

  /// Goes on until it has expanded so many zones in all. After `Interrupted`, it can be called again.
  virtual std::optional<Result<TimedNetwork>> advance(std::size_t expansions) = 0;
  virtual std::size_t stored_zones() const = 0;
  virtual double zones_for_each_state() const = 0;
};

/// The search throws `BoundOverflow` if its zones outgrow `B`.
template <class B>
std::unique_ptr<ZoneSearch> make_covering_search(Session& session, const TimedNetwork& network,
                                                 const ZonePlan& plan);

/// Covering searches whose integers are as wide as they need, under the reductions that pay.
std::unique_ptr<Engine<TimedNetwork>> make_reachability_search(Session& session, const TimedNetwork& network,
                                                               const ZoneOptions& options,
                                                               ZoneWatcher watcher = {});

std::unique_ptr<Engine<TimedNetwork>> make_lazy_search(Session& session, const TimedNetwork& network,
                                                       Observer* observer);

std::unique_ptr<Engine<TimedNetwork>> make_liveness_search(Session& session, const TimedNetwork& network,
                                                           const ZoneOptions& options);

}  // namespace hone::detail
