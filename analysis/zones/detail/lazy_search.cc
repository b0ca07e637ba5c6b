// Lazy abstraction of zones by interpolants, after Tóth and Majzik (FORMATS 2017).
//
// Each node has its exact zone, and an abstract one that starts as everything and is the one that covers.
// `block` cuts a part out of an abstract zone when it would let a disabled step or a bad state through, or
// break a cover, and carries the cut back along the path. No path is ever spurious.

#include <deque>

#include "hone/analysis/zones/detail/location_bounds.h"
#include "hone/analysis/zones/detail/searches.h"
#include "hone/analysis/zones/detail/state_table.h"
#include "hone/analysis/zones/detail/successors.h"
#include "hone/analysis/zones/detail/timed_path.h"

namespace hone::detail {
namespace {

std::optional<Zone> meet(Zone zone, std::span<const ClockConstraint> constraints) {
  return zone.constrain(constraints) ? std::optional(std::move(zone)) : std::nullopt;
}

/// Constraints that hold in `inside` and together exclude `outside`, which is disjoint from it.
Conjunction interpolant(const Zone& inside, const Zone& outside) {
  for (const ClockConstraint& constraint : outside.constraints()) {
    if (inside.entails(constraint.negated())) return {constraint.negated()};
  }
  Conjunction needed = inside.constraints();
  for (std::size_t i = needed.size(); i-- > 0;) {
    Conjunction rest = needed;
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(i));
    if (!meet(outside, rest)) needed = std::move(rest);
  }
  return needed;
}

class LazySearch final : public Engine<TimedNetwork> {
 public:
  LazySearch(Session& session, const TimedNetwork& network, Observer* observer)
      : session_(session),
        observer_(observer),
        network_(network),
        semantics_(session.ctx, network),
        location_bounds_(network, semantics_),
        states_(network, 0),
        universe_(Zone::universe(network.clocks.size())) {
    if (!location_bounds_.diagonals().empty() || semantics_.has_stopwatches())
      throw Unsupported("a diagonal constraint or a stopwatch under lazy abstraction of zones");
  }

  Result<TimedNetwork> check() override {
    if (nodes_->empty()) expand(kNone);
    while (violation_.empty() && !waiting_.empty()) {
      session_.budget.poll();
      const std::uint32_t id = waiting_.front();
      waiting_.pop_front();
      if (!try_cover(id) && is_good(id)) expand(id);
    }
    if (!violation_.empty())
      return Unsafe<TimedNetwork::Counterexample>{
          timed_run(network_, semantics_, violation_, session_.budget)};
    const std::size_t stored = session_.stats.counts["zones.stored"] =
        std::ranges::count(*nodes_, true, &Node::expanded);
    return Safe<TimedNetwork::Invariant>{{stored, [nodes = nodes_](TimedNetwork::Invariant::Visitor visit) {
                                            for (const Node& node : *nodes) {
                                              if (node.expanded)
                                                visit(node.step.target, node.abstract.constraints());
                                            }
                                          }}};
  }

 private:
  struct Node {
    KeptStep step;
    std::uint32_t place;
    std::uint32_t parent;
    Zone exact;
    Zone abstract;
    bool expanded = false;
    std::vector<std::uint32_t> covered = {};
  };

  Node& node(std::uint32_t id) { return (*nodes_)[id]; }

  std::vector<std::uint32_t>& expanded_beside(std::uint32_t id) {
    return expanded_[states_.id(node(id).step.target)];
  }

  void report(std::uint32_t parent, std::uint32_t place) {
    violation_ = {place};
    for (; parent != kNone; parent = node(parent).parent) violation_.push_back(node(parent).place);
    std::ranges::reverse(violation_);
  }

  bool try_cover(std::uint32_t id) {
    const std::vector<std::uint32_t>& others = expanded_beside(id);
    const auto coverer = std::ranges::find_if(
        others, [&](std::uint32_t other) { return node(id).exact.is_included_in(node(other).abstract); });
    if (coverer == others.end()) return false;
    node(*coverer).covered.push_back(id);
    for (const ClockConstraint& constraint : node(*coverer).abstract.constraints())
      block(id, meet(universe_, std::array{constraint.negated()}));
    return true;
  }

  bool is_good(std::uint32_t id) {
    const std::vector<Region> regions = semantics_.bad_regions(node(id).step.target);
    if (part_within(node(id).exact, regions)) {
      report(node(id).parent, node(id).place);
      return false;
    }
    while (auto bad = part_within(node(id).abstract, regions)) block(id, std::move(bad));
    return true;
  }

  void expand(std::uint32_t id) {
    const Zone source = id == kNone ? Zone::zero(network_.clocks.size()) : node(id).exact;
    std::uint32_t places = 0;
    const auto visit = [&](const TimedStep& step) {
      const std::uint32_t place = places++;
      auto zone = meet(source, step.guard);
      if (zone && step.fault) {
        report(id, place);
      } else if (zone && finish_step(*zone, step)) {
        LuBounds bounds(network_.clocks.size());
        location_bounds_.raise(step.target, bounds);
        zone->extrapolate(bounds);
        waiting_.push_back(static_cast<std::uint32_t>(nodes_->size()));
        nodes_->push_back({KeptStep(step), place, id, std::move(*zone), universe_});
      } else {
        block(id, step.fault ? meet(universe_, step.guard) : predecessors(step, universe_));
      }
    };
    if (id == kNone) {
      semantics_.initial_steps(visit);
      return;
    }
    node(id).expanded = true;
    expanded_beside(id).push_back(id);
    ++session_.stats.counts["zones.expanded"];
    if (observer_ != nullptr)
      observer_->on_node({Observer::NodeEvent::Kind::Expanded, id, states_.id(node(id).step.target)});
    semantics_.steps(node(id).step.target, visit);
  }

  std::optional<Zone> predecessors(const TimedStep& step, Zone zone) const {
    if (!zone.constrain(step.invariant)) return std::nullopt;
    if (step.can_wait) zone.down();
    if (!zone.constrain(step.invariant)) return std::nullopt;
    Conjunction needed(step.guard.begin(), step.guard.end());
    for (const ClockConstraint& constraint : zone.constraints())
      needed.push_back(before(step.updates, constraint));
    return meet(universe_, needed);
  }

  /// `unwanted` must be disjoint from the node's exact zone.
  void block(std::uint32_t first, std::optional<Zone> unwanted) {
    std::vector<std::pair<std::uint32_t, std::optional<Zone>>> open{{first, std::move(unwanted)}};
    while (!open.empty()) {
      const auto [id, part] = std::move(open.back());
      open.pop_back();
      if (id == kNone || !part || !meet(node(id).abstract, part->constraints())) continue;
      Node& at = node(id);
      for (const ClockConstraint& constraint : interpolant(at.exact, *part)) {
        if (at.abstract.entails(constraint) || !at.abstract.constrain(constraint)) continue;
        if (const auto beyond = meet(universe_, std::array{constraint.negated()}))
          open.emplace_back(at.parent, predecessors(at.step.view(), *beyond));
      }
      std::ranges::copy(std::exchange(at.covered, {}), std::back_inserter(waiting_));
      ++session_.stats.counts["zones.interpolants"];
    }
  }

  Session& session_;
  Observer* observer_;
  const TimedNetwork& network_;
  TimedSemantics semantics_;
  LocationBounds location_bounds_;
  StateTable states_;
  Zone universe_;
  std::shared_ptr<std::deque<Node>> nodes_ = std::make_shared<std::deque<Node>>();
  absl::flat_hash_map<std::uint32_t, std::vector<std::uint32_t>> expanded_;
  std::deque<std::uint32_t> waiting_;
  std::vector<std::uint32_t> violation_;
};

}  // namespace

std::unique_ptr<Engine<TimedNetwork>> make_lazy_search(Session& session, const TimedNetwork& network,
                                                       Observer* observer) {
  return std::make_unique<LazySearch>(session, network, observer);
}

}  // namespace hone::detail
