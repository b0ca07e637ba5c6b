// Reachability on the zone graph, in which a zone that another one simulates is dropped, stored or not.
//
// `arrive` computes a successor and `offer` tests it against the zones of its discrete state, by aLU
// simulation. Only a zone that survives is extrapolated, which keeps its entries small and makes equal zones
// common. With diagonal constraints, `split` first cuts a zone along them, and the side counts as discrete.

#include <deque>
#include <ranges>

#include <absl/container/inlined_vector.h>

#include "hone/analysis/zones/detail/location_bounds.h"
#include "hone/analysis/zones/detail/searches.h"
#include "hone/analysis/zones/detail/state_table.h"
#include "hone/analysis/zones/detail/stopwatch_run.h"
#include "hone/analysis/zones/detail/successors.h"
#include "hone/analysis/zones/detail/symmetries.h"
#include "hone/analysis/zones/detail/timed_path.h"
#include "hone/analysis/zones/detail/waitlist.h"
#include "hone/analysis/zones/detail/zone_reductions.h"
#include "hone/core/timed/urgent_reduction.h"

namespace hone::detail {
namespace {

/// It outlives its zone, as the paths of its descendants go through it.
struct Node {
  std::uint32_t zone;  ///< `kNone` once it is evicted.
  std::uint32_t state;
  std::uint32_t parent;
  std::uint32_t step : 31;
  std::uint32_t expanded : 1;
};

/// A stored zone, as the subsumption tests scan it.
struct Entry {
  ZoneSignature signature;
  std::uint32_t zone;
  std::uint32_t node;
};
using Entries = absl::InlinedVector<Entry, 1>;

template <class B>
struct Store {
  Store(const TimedNetwork& network, std::size_t diagonals)
      : states(network, diagonals), zones(network.clocks.size()) {}

  StateTable states;
  ZonePool<B> zones;
  std::deque<Node> nodes;
  std::size_t alive = 0;
};

template <class B>
class CoveringSearch final : public ZoneSearch {
 public:
  CoveringSearch(Session& session, const TimedNetwork& network, ZonePlan plan)
      : session_(session),
        network_(network),
        plan_(std::move(plan)),
        semantics_(session.ctx, network),
        location_bounds_(network, semantics_),
        store_(std::make_shared<Store<B>>(network, location_bounds_.diagonals().size())),
        source_(BasicZone<B>::zero(network.clocks.size())),
        zone_(source_),
        no_bounds_(network.clocks.size()),
        bounds_(no_bounds_) {
    if (plan_.time.group_count() > 1) local_.emplace(plan_.time);
    if (!plan_.swaps.empty()) {
      sorted_.emplace(plan_.swaps);
    } else if (plan_.options.reduction != ZoneOptions::Reduction::None) {
      urgent_.emplace(session.ctx, network, semantics_);
    }
  }

  std::size_t stored_zones() const override { return store_->alive; }
  double zones_for_each_state() const override {
    return static_cast<double>(store_->alive) / static_cast<double>(store_->states.size());
  }

  std::optional<Result<TimedNetwork>> advance(std::size_t expansions) override {
    constexpr std::uint64_t nodes_between_polls = 16;
    if (store_->nodes.empty()) expand(kNone);
    const auto is_open = [&](std::uint32_t id) {
      return store_->nodes[id].zone != kNone && store_->nodes[id].expanded == 0;
    };
    while (!has_run()) {
      if (expansions_ >= expansions) return std::nullopt;
      if (expansions_ % nodes_between_polls == 0) session_.budget.poll();
      if (!next_) next_ = waiting_.pop(is_open);
      if (!next_) break;
      const std::uint32_t id = next_.value_or(0);
      if (plan_.watcher) {
        load(store_->nodes[id]);
        run_ = plan_.watcher(
            state_, [&] { return source_.constraints(); }, [&] { return path_to(store_->nodes[id]); });
      }
      next_.reset();
      if (!run_) expand(id);
    }
    session_.stats.counts["zones.stored"] = store_->alive;
    session_.stats.counts["zones.distinct"] = store_->zones.size();
    session_.stats.counts["zones.discrete_states"] = store_->states.size();
    if (run_) return Unsafe<TimedNetwork::Counterexample>{*run_};
    if (has_spurious_path_)
      return Unknown{"no progress: the zones of stopwatches have a bad state, to which no run was found"};
    return Safe<TimedNetwork::Invariant>{invariant()};
  }

 private:
  /// Zones have more than stopwatches can reach, so a path of theirs may have no run.
  bool has_run() {
    if (violation_.empty()) return run_.has_value();
    if (!semantics_.has_stopwatches()) {
      run_ = timed_run(network_, semantics_,
                       sorted_ ? unswapped_steps(semantics_, plan_.swaps, violation_, swaps_on_violation_)
                               : steps_along(semantics_, violation_),
                       plan_.time, session_.budget);
    } else if (plan_.options.backend != nullptr) {
      run_ = stopwatch_run(*plan_.options.backend, network_, semantics_, violation_);
    }
    has_spurious_path_ = has_spurious_path_ || !run_;
    violation_.clear();
    return run_.has_value();
  }

  void expand(std::uint32_t parent) {
    const std::size_t known = store_->nodes.size();
    std::uint32_t place = 0;
    std::optional<std::uint32_t> mover;
    const auto visit = [&](const TimedStep& step) {
      if (!mover || step.moves[0].process == *mover) arrive(step, {kNone, kNone, parent, place, 0});
      ++place;
    };
    if (parent == kNone) {
      semantics_.initial_steps(visit);
    } else {
      mover = begin_expanding(parent);
      visit_steps(store_->nodes[parent].state, visit);
    }
    ++expansions_;
    ++all_expansions_;
    for (std::size_t id = known; id < store_->nodes.size() && violation_.empty(); ++id) check_query(id);
  }

  /// The steps of a discrete state that has many zones are found only once.
  void visit_steps(std::uint32_t state, TimedSemantics::Visitor visit) {
    constexpr std::size_t many_zones = 6;
    if (by_state_[state].size() < many_zones) {
      semantics_.steps(state_, visit);
      return;
    }
    const auto [known, is_new] = kept_steps_.try_emplace(state);
    if (is_new) known->second = semantics_.kept_steps(state_);
    for (const KeptStep& step : known->second) visit(step.view());
  }

  /// Returns the process whose steps suffice, if there is one.
  std::optional<std::uint32_t> begin_expanding(std::uint32_t id) {
    Node& node = store_->nodes[id];
    node.expanded = 1;
    load(node);
    if (local_) local_->take(id);
    if (plan_.options.observer != nullptr)
      plan_.options.observer->on_node({Observer::NodeEvent::Kind::Expanded, id, node.state});
    if (!urgent_) return std::nullopt;
    return urgent_->first_mover(state_, [&](const ClockConstraint& one) { return source_.entails(one); });
  }

  void load(const Node& node) {
    store_->states.read(node.state, state_);
    store_->zones.read(node.zone, source_);
  }

  void check_query(std::uint32_t id) {
    const Node& node = store_->nodes[id];
    if (node.zone == kNone) return;
    store_->states.read(node.state, state_);
    const std::vector<Region> regions = semantics_.bad_regions(state_);
    if (regions.empty()) return;
    store_->zones.read(node.zone, source_);
    if (part_within(source_, regions)) note_violation(node, id);
  }

  /// A step that ends in a fault has no number.
  void note_violation(const Node& last, std::uint32_t id) {
    violation_ = path_to(last);
    if (!sorted_) return;
    swaps_on_violation_ = {id == kNone ? std::vector<std::uint32_t>() : sorted_->applied_before(id)};
    for (id = last.parent; id != kNone; id = store_->nodes[id].parent)
      swaps_on_violation_.push_back(sorted_->applied_before(id));
    std::ranges::reverse(swaps_on_violation_);
  }

  std::vector<std::uint32_t> path_to(Node node) const {
    std::vector<std::uint32_t> path{node.step};
    while (node.parent != kNone) {
      node = store_->nodes[node.parent];
      path.push_back(node.step);
    }
    std::ranges::reverse(path);
    return path;
  }

  bool meets_guard(const TimedStep& step) {
    if (std::ranges::any_of(step.guard,
                            [&](const ClockConstraint& one) { return source_.entails(one.negated()); }))
      return false;
    zone_ = source_;
    return zone_.constrain(step.guard);
  }

  void arrive(const TimedStep& step, const Node& node) {
    if (!(local_ ? local_->meets_guard(step) : meets_guard(step))) return;
    if (step.fault) {
      note_violation(node, kNone);
    } else if (local_ ? local_->finish(step, zone_) : finish_step(zone_, step)) {
      const Discrete target = sorted_ ? sorted_->sort(step.target, zone_) : step.target;
      bounds_ = no_bounds_;
      location_bounds_.raise(target, bounds_);
      split(zone_, target, node);
    }
  }

  void split(BasicZone<B>& zone, Discrete state, const Node& node) {
    const std::vector<ClockConstraint>& diagonals = location_bounds_.diagonals();
    if (sides_.size() == diagonals.size()) {
      offer(zone, state, node);
      return;
    }
    for (const bool side : {false, true}) {
      sides_.push_back(side);
      if (BasicZone<B> part = zone; part.constrain(side_of(sides_.size() - 1))) split(part, state, node);
      sides_.pop_back();
    }
  }

  ClockConstraint side_of(std::size_t diagonal) const {
    const ClockConstraint& constraint = location_bounds_.diagonals()[diagonal];
    return sides_[diagonal] ? constraint : constraint.negated();
  }

  void offer(BasicZone<B>& zone, Discrete state, Node node) {
    Store<B>& store = *store_;
    node.state = store.states.id(state, sides_);
    if (node.state == by_state_.size()) by_state_.emplace_back();
    Entries& entries = by_state_[node.state];
    const ZoneSignature signature = ZonePool<B>::signature(zone, bounds_);
    for (const Entry& other : std::views::reverse(entries)) {
      if (signature.may_be_simulated_by(other.signature) && store.zones.simulates(other.zone, zone, bounds_))
        return;
    }
    const bool overtakes = evict(entries, zone, signature);
    zone.extrapolate(bounds_);
    for (std::size_t i = 0; i < sides_.size(); ++i) static_cast<void>(zone.constrain(side_of(i)));
    if (store.nodes.size() == kNone) throw std::bad_alloc();
    node.zone = store.zones.hold(zone);
    const auto id = static_cast<std::uint32_t>(store.nodes.size());
    entries.push_back({signature, node.zone, id});
    store.nodes.push_back(node);
    ++store.alive;
    if (local_) local_->note_node();
    if (sorted_) sorted_->note_node();
    waiting_.push(id, state, overtakes);
  }

  /// Whether one of the evicted nodes had been expanded.
  bool evict(Entries& entries, const BasicZone<B>& zone, ZoneSignature signature) {
    bool expanded = false;
    const auto evicts = [&](const Entry& other) {
      if (!other.signature.may_be_simulated_by(signature) ||
          !store_->zones.is_simulated_by(other.zone, zone, bounds_))
        return false;
      Node& node = store_->nodes[other.node];
      expanded = expanded || node.expanded != 0;
      store_->zones.release(std::exchange(node.zone, kNone));
      if (local_) local_->release(other.node);
      --store_->alive;
      return true;
    };
    entries.erase(std::ranges::remove_if(entries, evicts).begin(), entries.end());
    return expanded;
  }

  TimedNetwork::Invariant invariant() const {
    return {store_->alive,
            [store = store_, blank = source_](TimedNetwork::Invariant::Visitor visit) {
              BasicZone<B> zone = blank;
              std::vector<std::int32_t> state;
              for (const Node& node : store->nodes) {
                if (node.zone == kNone) continue;
                store->states.read(node.state, state);
                store->zones.read(node.zone, zone);
                visit(state, zone.constraints());
              }
            },
            0, plan_.swaps};
  }

  Session& session_;
  const TimedNetwork& network_;
  ZonePlan plan_;
  TimedSemantics semantics_;
  LocationBounds location_bounds_;
  std::shared_ptr<Store<B>> store_;
  std::deque<Entries> by_state_;
  absl::flat_hash_map<std::uint32_t, std::vector<KeptStep>> kept_steps_;
  Waitlist waiting_{network_, plan_.options.order};
  std::optional<std::uint32_t> next_;  ///< It has left the waitlist, but the watcher was interrupted.
  std::optional<UrgentReduction> urgent_;
  std::optional<LocalZones<B>> local_;
  std::optional<SortedNodes> sorted_;
  std::vector<std::uint32_t> violation_;
  std::vector<std::vector<std::uint32_t>> swaps_on_violation_;  ///< After each step.
  std::optional<TimedNetwork::Counterexample> run_;
  bool has_spurious_path_ = false;
  std::size_t expansions_ = 0;
  std::uint64_t& all_expansions_ = session_.stats.counts["zones.expanded"];

  // Reused, so that a step allocates nothing.
  std::vector<std::int32_t> state_;
  BasicZone<B> source_;
  BasicZone<B> zone_;
  BasicLuBounds<B> no_bounds_;
  BasicLuBounds<B> bounds_;
  std::vector<bool> sides_;
};

}  // namespace

template <class B>
std::unique_ptr<ZoneSearch> make_covering_search(Session& session, const TimedNetwork& network,
                                                 const ZonePlan& plan) {
  return std::make_unique<CoveringSearch<B>>(session, network, plan);
}

template std::unique_ptr<ZoneSearch> make_covering_search<std::int16_t>(Session&, const TimedNetwork&,
                                                                        const ZonePlan&);
template std::unique_ptr<ZoneSearch> make_covering_search<std::int32_t>(Session&, const TimedNetwork&,
                                                                        const ZonePlan&);

}  // namespace hone::detail
