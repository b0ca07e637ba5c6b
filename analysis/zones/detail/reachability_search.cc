// Most models are small, so the search starts plainly, with 16-bit entries. Each time that it has doubled, it
// considers starting over under a reduction, so what it throws away is never the greater part.

#include "hone/analysis/zones/detail/searches.h"
#include "hone/analysis/zones/detail/symmetries.h"

namespace hone::detail {
namespace {

class ReachabilitySearch final : public Engine<TimedNetwork> {
 public:
  ReachabilitySearch(Session& session, const TimedNetwork& network, const ZoneOptions& options,
                     ZoneWatcher watcher)
      : session_(session), network_(network), plan_{options, std::move(watcher), LocalTime(network)} {}

  Result<TimedNetwork> check() override {
    while (true) {
      try {
        if (std::optional<Result<TimedNetwork>> result = go_on()) return std::move(*result);
      } catch (const BoundOverflow&) {
        // Nothing extrapolates local zones, so they can outgrow what ordinary ones fit into.
        if (is_wide_ && plan_.time.group_count() == 1) throw;
        if (std::exchange(is_wide_, true)) plan_.time = LocalTime(network_);
        ++session_.stats.counts["zones.widened"];
        search_.reset();
      }
    }
  }

 private:
  using Reduction = ZoneOptions::Reduction;

  static constexpr std::size_t kFirstStage = 256;
  static constexpr std::size_t kDiveStage = 2048;
  static constexpr std::size_t kSymmetryStage = 16384;

  std::unique_ptr<ZoneSearch> start(const ZonePlan& plan) const {
    return is_wide_ ? make_covering_search<std::int32_t>(session_, network_, plan)
                    : make_covering_search<std::int16_t>(session_, network_, plan);
  }

  std::optional<Result<TimedNetwork>> go_on() {
    const Reduction reduction = plan_.options.reduction;
    if (reduction == Reduction::LocalTime && !std::exchange(has_tried_local_time_, true))
      plan_.time = local_time();
    if (reduction == Reduction::Symmetry) try_symmetry();
    if (!search_) search_ = start(plan_);
    std::optional<Result<TimedNetwork>> result = search_->advance(stage_);
    if (!result && reduction == Reduction::Automatic) result = reconsider();
    stage_ *= 2;
    return result;
  }

  std::optional<Result<TimedNetwork>> reconsider() {
    if (stage_ == kDiveStage && plan_.options.order == ZoneOptions::Order::LargerFirst) {
      // A violation that needs many steps of few processes lies far down a search by levels.
      ZonePlan dive = plan_;
      dive.options.order = ZoneOptions::Order::DepthFirst;
      dive.options.observer = nullptr;
      if (auto result = start(dive)->advance(kFirstStage)) return result;
    }
    // Its proof needs a solver. While most zones still wait, the end is far enough for that to pay.
    if (stage_ >= kSymmetryStage || (stage_ >= kDiveStage && search_->stored_zones() >= 2 * stage_))
      try_symmetry();
    // Local time can only merge zones of one discrete state.
    return search_ && search_->zones_for_each_state() >= 2 ? try_local_time() : std::nullopt;
  }

  LocalTime local_time() const {
    TimedSemantics semantics(session_.ctx, network_);
    return {session_.ctx, network_, semantics};
  }

  /// Its zones cost more, so it takes over only if it has got further with as many of them.
  std::optional<Result<TimedNetwork>> try_local_time() {
    if (!plan_.swaps.empty() || std::exchange(has_tried_local_time_, true)) return std::nullopt;
    ZonePlan plan = plan_;
    plan.time = local_time();
    if (plan.time.group_count() == 1) return std::nullopt;

    std::swap(plan, plan_);
    std::unique_ptr<ZoneSearch> earlier = std::exchange(search_, start(plan_));
    std::optional<Result<TimedNetwork>> result = search_->advance(stage_);
    if (!result && 1.2 * search_->zones_for_each_state() > earlier->zones_for_each_state()) {
      plan_ = std::move(plan);
      search_ = std::move(earlier);
    }
    session_.stats.counts["zones.time_groups"] = plan_.time.group_count();
    return result;
  }

  /// A proof that is too hard for now is tried again once the search has taken about twice as long as that.
  void try_symmetry() {
    const Seconds least(plan_.options.reduction == Reduction::Symmetry ? 2 : 0.2);
    const Seconds turn = std::max(least, Seconds(1e-6) * static_cast<double>(stage_));
    if (turn < 2 * symmetry_turn_ || plan_.options.backend == nullptr) return;
    const Stopwatch stopwatch(session_.stats.seconds["zones.symmetry"]);
    const bool is_done = session_.budget.within(
        turn, [&] { plan_.swaps = find_symmetries(*plan_.options.backend, network_); });
    symmetry_turn_ = is_done ? Seconds::max() / 2 : turn;
    // One swap halves the states at best, which is less than local time tends to gain.
    if (plan_.swaps.size() == 1 && plan_.time.group_count() > 1) plan_.swaps.clear();
    session_.stats.counts["zones.swaps"] = plan_.swaps.size();
    if (plan_.swaps.empty()) return;
    plan_.time = LocalTime(network_);
    search_.reset();
  }

  Session& session_;
  const TimedNetwork& network_;
  ZonePlan plan_;
  std::unique_ptr<ZoneSearch> search_;
  std::size_t stage_ = kFirstStage;
  bool is_wide_ = false;
  bool has_tried_local_time_ = false;
  Seconds symmetry_turn_{0};
};

}  // namespace

std::unique_ptr<Engine<TimedNetwork>> make_reachability_search(Session& session, const TimedNetwork& network,
                                                               const ZoneOptions& options,
                                                               ZoneWatcher watcher) {
  return std::make_unique<ReachabilitySearch>(session, network, options, std::move(watcher));
}

}  // namespace hone::detail
