// Each state from which a run must leave `stays` is simulated by a watched zone. No run ends in such a zone,
// and each step either leaves `stays` or is simulated by an earlier one. So every run leaves.

#include "hone/checkers/certifier/detail/zone_ranking.h"

#include <map>

#include "hone/checkers/certifier/detail/obligations.h"
#include "hone/checkers/certifier/detail/plain_bounds.h"

namespace hone::detail {
namespace {

class RankingChecker {
 public:
  struct Place {
    std::vector<std::int32_t> state;
    PlainZone zone;
  };

  RankingChecker(const Context& ctx, const TimedNetwork& network)
      : network_(network), semantics_(ctx, network), bounds_(network, semantics_, {}) {
    if (!semantics_.diagonals().empty())
      throw Unsupported("a constraint on two clocks, with a liveness query");
  }

  Fault watch(const Place& place) {
    if (!semantics_.stays(place.state)) return "a watched zone is outside what the query speaks of";
    if (std::ranges::any_of(semantics_.endings(place.state),
                            [&](const Region& region) { return place.zone.meets(region); }))
      return "a run can end in a watched zone";
    if (!are_watched(place.zone, semantics_.kept_steps(place.state)))
      return "a step from a watched zone leads to no earlier one";
    watched_[place.state].push_back(place.zone);
    return {};
  }

  Fault check_triggers(const std::vector<Place>& reached) {
    const auto is_settled = [&](Place place) {
      const std::optional<Conjunction> within =
          semantics_.is_trigger(place.state) ? semantics_.stays(place.state) : std::nullopt;
      return !within || !place.zone.constrain(*within) || is_watched(place);
    };
    const bool holds = network_.query.only_at_start
                           ? are_watched(PlainZone::zero(network_.clocks.size()), semantics_.kept_steps({}))
                           : std::ranges::all_of(reached, is_settled);
    return holds ? Fault() : "a zone that the query speaks of is not watched";
  }

 private:
  /// Of the states that the steps, and the delays after them, lead to within `stays`.
  bool are_watched(const PlainZone& source, std::vector<KeptStep> steps) {
    return std::ranges::all_of(steps, [&](KeptStep& step) {
      PlainZone zone = source;
      const bool starts_nothing = step.moves.empty() && !step.fault && !semantics_.is_trigger(step.target);
      return starts_nothing || !zone.constrain(step.guard) || step.fault ||
             !PlainZone(zone).finish(step.view()) || !semantics_.keep_within(step) ||
             !zone.finish(step.view()) || is_watched({step.target, zone});
    });
  }

  bool is_watched(const Place& place) {
    const PlainBounds bounds = bounds_.at(place.state);
    return std::ranges::any_of(watched_[place.state], [&](const PlainZone& zone) {
      return place.zone.is_simulated_by(zone, bounds);
    });
  }

  const TimedNetwork& network_;
  TimedSemantics semantics_;
  BoundTable bounds_;
  std::map<std::vector<std::int32_t>, std::vector<PlainZone>> watched_;
};

}  // namespace

Fault check_ranking(const Context& ctx, const TimedNetwork& network, const TimedNetwork::Invariant& invariant,
                    const Budget& budget) {
  std::vector<RankingChecker::Place> places;
  invariant.for_each([&](Discrete state, std::span<const ClockConstraint> constraints) {
    if (const auto zone = PlainZone::of(network.clocks.size(), constraints))
      places.push_back({{state.begin(), state.end()}, *zone});
  });
  if (invariant.watched > places.size()) throw MalformedInvariant("more zones are watched than there are");
  RankingChecker checker(ctx, network);
  for (const RankingChecker::Place& place : std::span(places).last(invariant.watched)) {
    budget.poll();
    if (Fault fault = checker.watch(place)) return fault;
  }
  return checker.check_triggers(places);
}

}  // namespace hone::detail
