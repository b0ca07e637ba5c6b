// Zones prove safety if none has a bad state, and if the initial states and all successors, each with the
// delays after it, are simulated by them. Then every reachable state is simulated by one that is not bad.
//
// With swaps, it is enough that a mirror image of each successor is simulated. Without them, it is enough to
// follow the steps of a process that `UrgentReduction` lets go first.

#include "hone/checkers/certifier/detail/zones.h"

#include <deque>

#include <absl/container/inlined_vector.h>
#include <absl/container/node_hash_map.h>
#include <absl/container/node_hash_set.h>
#include <absl/strings/str_cat.h>

#include "hone/checkers/certifier/detail/plain_bounds.h"
#include "hone/checkers/certifier/detail/state_codes.h"
#include "hone/checkers/certifier/detail/zone_ranking.h"
#include "hone/core/timed/swap_sorter.h"
#include "hone/core/timed/symmetry.h"
#include "hone/core/timed/urgent_reduction.h"

namespace hone::detail {
namespace {

class ZoneChecker {
 public:
  ZoneChecker(const Context& ctx, const TimedNetwork& network, std::span<const TimedNetwork::Swap> swaps,
              const Budget& budget)
      : network_(network),
        swaps_(swaps),
        budget_(budget),
        semantics_(ctx, network),
        diagonals_(semantics_.diagonals()),
        bounds_(network, semantics_, diagonals_) {
    if (swaps.empty()) urgent_.emplace(ctx, network, semantics_);
  }

  void add(Discrete state, std::span<const ClockConstraint> constraints) {
    poll();
    if (state.size() != codes_.state_size() || !codes_.encode(state, code_))
      throw MalformedInvariant("a zone's discrete state does not exist");
    const std::optional<PlainZone>& zone = zone_of(constraints);
    if (!zone) return;
    key_.assign(state.begin(), state.end());
    for_each_side(*zone, [&](const PlainZone& part) {
      codes_.encode(key_, code_);
      const auto [place, is_new] = groups_.try_emplace(code_);
      if (is_new) {
        order_.push_back(code_);
        bounds_.find(state, some_bounds_);
        place->second.bounds = &*distinct_bounds_.insert(some_bounds_).first;
      }
      place->second.zones.push_back(&part == &*zone ? &part : &*parts_.insert(part).first);
    });
  }

  Fault check() {
    semantics_.initial_steps(
        [&](const TimedStep& step) { follow(PlainZone::zero(network_.clocks.size()), step); });
    if (fault_) return "the start " + *fault_;
    std::vector<std::int32_t> state;
    for (const StateCodes::Code& code : order_) {
      codes_.decode(code, state);
      if (Fault fault = check_group(state, groups_.at(code).zones)) return fault;
    }
    return {};
  }

 private:
  /// The zones of one discrete state that lie on the same sides of the diagonal constraints.
  struct Group {
    const PlainBounds* bounds = nullptr;
    absl::InlinedVector<const PlainZone*, 1> zones = {};
    std::size_t last_hit = 0;
  };

  void poll() {
    if (++work_ % 256 == 0) budget_.poll();
  }

  /// Many states have the same zone, which is closed only once.
  const std::optional<PlainZone>& zone_of(std::span<const ClockConstraint> constraints) {
    spelling_.clear();
    for (const ClockConstraint& constraint : constraints) {
      const std::uint64_t left = PlainZone::index(constraint.left);
      const std::uint64_t right = PlainZone::index(constraint.right);
      if (std::max(left, right) > network_.clocks.size())
        throw MalformedInvariant("a zone constrains a clock that does not exist");
      spelling_.push_back((left << 49U) | (right << 33U) | (std::uint64_t{constraint.strict} << 32U) |
                          static_cast<std::uint32_t>(constraint.bound));
    }
    const auto [known, is_new] = zones_.try_emplace(spelling_);
    if (is_new) known->second = PlainZone::of(network_.clocks.size(), constraints);
    return known->second;
  }

  Fault check_group(Discrete state, absl::Span<const PlainZone* const> zones) {
    for (const Region& region : semantics_.bad_regions(state)) {
      if (std::ranges::any_of(zones, [&](const PlainZone* zone) { return zone->meets(region); }))
        return "a zone at " + name(state) + " has a bad state";
    }
    movers_.assign(zones.size(), std::nullopt);
    for (std::size_t i = 0; i < zones.size() && urgent_; ++i)
      movers_[i] =
          urgent_->first_mover(state, [&](const ClockConstraint& one) { return zones[i]->entails(one); });
    semantics_.steps(state, [&](const TimedStep& step) {
      for (std::size_t i = 0; i < zones.size(); ++i) {
        if (!movers_[i] || movers_[i] == step.moves[0].process) follow(*zones[i], step);
      }
    });
    return fault_ ? "a step from " + name(state) + " " + *fault_ : Fault();
  }

  std::string name(Discrete state) const {
    std::string text;
    for (std::size_t i = 0; i < network_.processes.size(); ++i)
      absl::StrAppend(&text, i == 0 ? "" : " ", network_.processes[i].name, ".",
                      network_.processes[i].locations[state[i]].name);
    return "'" + text + "'";
  }

  /// Cuts the zone along the diagonal constraints. During each visit, the sides are appended to the key.
  void for_each_side(const PlainZone& zone, absl::FunctionRef<void(const PlainZone&)> visit) {
    const std::size_t done = key_.size() - codes_.state_size();
    if (done == diagonals_.size()) {
      visit(zone);
      return;
    }
    for (const int side : {0, 1}) {
      key_.push_back(side);
      PlainZone part = zone;
      if (part.constrain(std::array{side == 0 ? diagonals_[done] : diagonals_[done].negated()}))
        for_each_side(part, visit);
      key_.pop_back();
    }
  }

  void follow(const PlainZone& source, const TimedStep& step) {
    poll();
    if (std::ranges::any_of(step.guard,
                            [&](const ClockConstraint& one) { return source.entails(one.negated()); }))
      return;
    zone_ = source;
    if (!zone_.constrain(step.guard)) return;
    if (step.fault) {
      fault_ = "ends in an error at run time";
      return;
    }
    if (!zone_.finish(step)) return;
    key_.assign(step.target.begin(), step.target.end());
    if (!swaps_.empty()) {
      zone_.find_ages(ages_);
      for (const std::uint32_t swap : sorter_.sort(key_, ages_)) zone_.swap_clocks(swaps_[swap].clocks);
    }
    for_each_side(zone_, [&](const PlainZone& part) {
      const auto group = codes_.encode(key_, code_) ? groups_.find(code_) : groups_.end();
      if (group == groups_.end() || !is_simulated(part, group->second))
        fault_ = "leaves the zones at " + name(step.target);
    });
  }

  /// Neighbouring zones tend to lead to neighbouring zones, so the search goes on where the last one ended.
  static bool is_simulated(const PlainZone& zone, Group& group) {
    for (std::size_t tried = 0; tried < group.zones.size(); ++tried) {
      if (zone.is_simulated_by(*group.zones[group.last_hit], *group.bounds)) return true;
      if (++group.last_hit == group.zones.size()) group.last_hit = 0;
    }
    return false;
  }

  const TimedNetwork& network_;
  std::span<const TimedNetwork::Swap> swaps_;
  const Budget& budget_;
  TimedSemantics semantics_;
  std::vector<ClockConstraint> diagonals_;
  BoundTable bounds_;
  StateCodes codes_{network_, diagonals_.size()};
  SwapSorter sorter_{swaps_};
  std::optional<UrgentReduction> urgent_;
  absl::node_hash_map<std::vector<std::uint64_t>, std::optional<PlainZone>> zones_;
  absl::node_hash_set<PlainZone> parts_;
  absl::node_hash_set<PlainBounds> distinct_bounds_;
  absl::flat_hash_map<StateCodes::Code, Group> groups_;
  std::deque<StateCodes::Code> order_;
  std::size_t work_ = 0;
  Fault fault_;

  // Reused, so that a step allocates nothing.
  std::vector<std::int32_t> key_;  ///< A state, and then the sides.
  StateCodes::Code code_;
  std::vector<std::uint64_t> spelling_;
  std::vector<std::int32_t> ages_;
  std::vector<std::optional<std::uint32_t>> movers_;
  PlainBounds some_bounds_{0};
  PlainZone zone_ = PlainZone::zero(0);
};

}  // namespace

std::vector<Obligation> symmetry_obligations(Context& ctx, const TimedNetwork& network,
                                             const TimedNetwork::Invariant& invariant, const Budget& budget) {
  std::vector<Obligation> open;
  for (const TimedNetwork::Swap& swap : invariant.swaps) {
    const std::string name = absl::StrCat("swap ", open.size() + 1);
    if (!fits_network(network, swap))
      throw MalformedInvariant(name + " does not pair parts of the same shape");
    open.push_back({asymmetry(ctx, network, swap, budget), name + " changes a step or the query"});
  }
  return open;
}

Fault check_zones(const Context& ctx, const TimedNetwork& network, const TimedNetwork::Invariant& invariant,
                  const Budget& budget) {
  // Where a query is only about runs from the start, these zones have only errors to exclude.
  TimedNetwork asked = network;
  if (network.query.stays && network.query.only_at_start) asked.query = {};
  ZoneChecker checker(ctx, asked, invariant.swaps, budget);
  invariant.for_each(
      [&](Discrete state, std::span<const ClockConstraint> zone) { checker.add(state, zone); });
  const Fault fault = checker.check();
  return fault || !network.query.stays ? fault : check_ranking(ctx, network, invariant, budget);
}

}  // namespace hone::detail
