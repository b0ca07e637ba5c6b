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
    if (semantics_.can_wait_for_ever(place.state) ||
        place.zone.meets({{}, semantics_.live_regions(place.state)}))
      return "a run can end in a watched zone";
    std::vector<Place> next;
    semantics_.steps(place.state, [&](const TimedStep& step) { follow(place.zone, step, next); });
    if (!std::ranges::all_of(next, [&](const Place& successor) { return must_leave(successor); }))
      return "a step from a watched zone leads to no earlier one";
    watched_[place.state].push_back(place.zone);
    return {};
  }

  Fault check_triggers(std::vector<Place> reached) {
    if (network_.query.only_at_start) {
      reached.clear();
      semantics_.initial_steps(
          [&](const TimedStep& step) { follow(PlainZone::zero(network_.clocks.size()), step, reached); });
    }
    const auto is_settled = [&](const Place& place) {
      return !semantics_.is_trigger(place.state) || must_leave(place);
    };
    return std::ranges::all_of(reached, is_settled) ? Fault()
                                                    : "a zone that the query speaks of is not watched";
  }

 private:
  static void follow(PlainZone zone, const TimedStep& step, std::vector<Place>& into) {
    if (!step.fault && zone.constrain(step.guard) && zone.finish(step))
      into.push_back({{step.target.begin(), step.target.end()}, std::move(zone)});
  }

  bool must_leave(const Place& place) {
    if (!semantics_.stays(place.state)) return true;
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
  return checker.check_triggers(std::move(places));
}

}  // namespace hone::detail
