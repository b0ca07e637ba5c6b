// Zones prove safety if none has a bad state, and if the initial states and all successors, each with the
// delays after it, are simulated by them. Then every reachable state is simulated by one that is not bad.

#include "hone/checkers/certifier/detail/zones.h"

#include <deque>

#include <absl/container/inlined_vector.h>
#include <absl/container/node_hash_set.h>
#include <absl/strings/str_cat.h>

#include "hone/checkers/certifier/detail/obligations.h"
#include "hone/checkers/certifier/detail/plain_bounds.h"
#include "hone/checkers/certifier/detail/zone_ranking.h"

namespace hone::detail {
namespace {

class ZoneChecker {
 public:
  ZoneChecker(const Context& ctx, const TimedNetwork& network, const Budget& budget)
      : network_(network),
        budget_(budget),
        semantics_(ctx, network),
        diagonals_(semantics_.diagonals()),
        bounds_(network, semantics_, diagonals_) {
    for (const TimedNetwork::Process& process : network.processes)
      ranges_.push_back({0, static_cast<std::int32_t>(process.locations.size() - 1)});
    for (const TimedNetwork::Data& variable : network.data) {
      for (const TimedNetwork::Data::Cell& cell : variable.cells) {
        if (!variable.temporary) ranges_.push_back({cell.low, cell.high});
      }
    }
  }

  void add(Discrete state, std::span<const ClockConstraint> constraints) {
    budget_.poll();
    const auto is_within = [](std::int32_t value, Range range) {
      return range.low <= value && value <= range.high;
    };
    if (!std::ranges::equal(state, ranges_, is_within))
      throw MalformedInvariant("a zone's discrete state does not exist");
    for (const ClockConstraint& constraint : constraints) {
      if (std::max(PlainZone::index(constraint.left), PlainZone::index(constraint.right)) >
          network_.clocks.size())
        throw MalformedInvariant("a zone constrains a clock that does not exist");
    }
    PlainZone zone = PlainZone::unclosed(network_.clocks.size(), constraints);
    // Many states have the same zone, and one that is kept is closed.
    if (!zones_.contains(zone) && !zone.close()) return;
    key_.assign(state.begin(), state.end());
    for_each_side(zone, [&](const PlainZone& part) {
      Group* group = group_here();
      if (group == nullptr) {
        group = &groups_.emplace_back(Group{key_, &*distinct_bounds_.insert(bounds_.at(state)).first});
        places_.emplace(group->key, group);
      }
      group->zones.push_back(&*zones_.insert(part).first);
    });
  }

  Fault check() {
    semantics_.initial_steps(
        [&](const TimedStep& step) { follow(PlainZone::zero(network_.clocks.size()), step); });
    if (fault_) return "the start " + *fault_;
    for (const Group& group : groups_) {
      const Discrete state = Discrete(group.key).first(ranges_.size());
      for (const Region& region : semantics_.bad_regions(state)) {
        if (std::ranges::any_of(group.zones, [&](const PlainZone* zone) { return zone->meets(region); }))
          return "a zone at " + name(state) + " has a bad state";
      }
      semantics_.steps(state, [&](const TimedStep& step) {
        for (const PlainZone* zone : group.zones) follow(*zone, step);
      });
      if (fault_) return "a step from " + name(state) + " " + *fault_;
    }
    return {};
  }

 private:
  /// The zones of one discrete state that lie on the same sides of the diagonal constraints.
  struct Group {
    std::vector<std::int32_t> key;  ///< The state, and then the sides.
    const PlainBounds* bounds;
    absl::InlinedVector<const PlainZone*, 1> zones = {};
    std::size_t last_hit = 0;
  };

  Group* group_here() {
    const auto place = places_.find(absl::MakeConstSpan(key_));
    return place == places_.end() ? nullptr : place->second;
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
    const std::size_t done = key_.size() - ranges_.size();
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
    if (++follows_ % 64 == 0) budget_.poll();
    zone_ = source;
    if (!zone_.constrain(step.guard)) return;
    if (step.fault) {
      fault_ = "ends in an error at run time";
      return;
    }
    if (!zone_.finish(step)) return;
    key_.assign(step.target.begin(), step.target.end());
    for_each_side(zone_, [&](const PlainZone& part) {
      Group* group = group_here();
      if (group == nullptr || !is_simulated(part, *group))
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
  const Budget& budget_;
  TimedSemantics semantics_;
  std::vector<ClockConstraint> diagonals_;
  BoundTable bounds_;
  std::vector<Range> ranges_;
  absl::node_hash_set<PlainZone> zones_;
  absl::node_hash_set<PlainBounds> distinct_bounds_;
  std::deque<Group> groups_;
  absl::flat_hash_map<absl::Span<const std::int32_t>, Group*> places_;
  std::vector<std::int32_t> key_;
  PlainZone zone_ = PlainZone::zero(0);
  std::size_t follows_ = 0;
  Fault fault_;
};

}  // namespace

Fault check_zones(const Context& ctx, const TimedNetwork& network, const TimedNetwork::Invariant& invariant,
                  const Budget& budget) {
  // Where a query is only about runs from the start, these zones have only errors to exclude.
  TimedNetwork asked = network;
  if (network.query.stays && network.query.only_at_start) asked.query = {};
  ZoneChecker checker(ctx, asked, budget);
  invariant.for_each(
      [&](Discrete state, std::span<const ClockConstraint> zone) { checker.add(state, zone); });
  const Fault fault = checker.check();
  return fault || !network.query.stays ? fault : check_ranking(ctx, network, invariant, budget);
}

}  // namespace hone::detail
