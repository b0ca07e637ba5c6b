// Looks for a maximal run that stays within the query's `stays`. The search for reachability finds the zones
// at which the query starts. From each, a second search goes depth first. There a zone may be subsumed only
// by one that is finished, from which no such run exists; subsumption by any other could hide a cycle or make
// one up.

#include <deque>

#include "hone/analysis/zones/detail/location_bounds.h"
#include "hone/analysis/zones/detail/searches.h"
#include "hone/analysis/zones/detail/successors.h"
#include "hone/analysis/zones/detail/timed_path.h"

namespace hone::detail {
namespace {

class LivenessSearch final : public Engine<TimedNetwork> {
 public:
  LivenessSearch(Session& session, const TimedNetwork& network, const ZoneOptions& options)
      : session_(session),
        network_(network),
        semantics_(session.ctx, network),
        bounds_(network, semantics_),
        kept_(std::make_shared<Kept>(Kept{network})) {
    if (!bounds_.diagonals().empty()) throw Unsupported("a constraint on two clocks, with a liveness query");
    ZoneWatcher watcher = [this](Discrete state, auto zone, auto path) {
      return watch_reached(state, zone, path);
    };
    if (network.query.only_at_start) {
      // That search then has only errors to find, for which coarser zones do.
      kept_->searched.query = {};
      watcher = nullptr;
    }
    // The watched zones are no part of a reduced search, and their successors must be covered too.
    ZoneOptions unreduced = options;
    unreduced.reduction = ZoneOptions::Reduction::None;
    reachability_ = make_reachability_search(session, kept_->searched, unreduced, std::move(watcher));
  }

  Result<TimedNetwork> check() override {
    if (std::optional<Counterexample> run = network_.query.only_at_start ? watch_start() : std::nullopt)
      return Unsafe<Counterexample>{std::move(*run)};
    Result<TimedNetwork> result = reachability_->check();
    const auto* safe = std::get_if<Safe<Proof>>(&result);
    if (safe == nullptr) return result;
    const auto for_each = [reached = safe->proof, kept = kept_](Proof::Visitor visit) {
      reached.for_each(visit);
      for (const Node& node : kept->finished) visit(node.state(), node.zone.constraints());
    };
    return Safe<Proof>{{safe->proof.size + kept_->finished.size(), for_each, kept_->finished.size()}};
  }

 private:
  using Path = std::vector<std::uint32_t>;
  struct Node;
  struct Group {
    LuBounds bounds;
    std::vector<const Node*> finished = {};  ///< Those that no later one simulates.
    std::vector<std::size_t> depths = {};    ///< Of its zones on the current path.
  };
  using Groups = std::map<std::vector<std::int32_t>, Group>;
  struct Node {
    Groups::value_type* group;
    Zone zone;
    std::uint32_t step;  ///< Its place among the parent's.

    Discrete state() const { return group->first; }
  };
  struct Frame {
    Node node;
    std::vector<Node> untried = {};
  };
  /// The current path ends in `end`, or goes round from `loop_depth`.
  struct Finding {
    std::optional<Conjunction> end;
    std::size_t loop_depth = 0;
  };
  /// What a proof refers to.
  struct Kept {
    TimedNetwork searched;
    Groups groups = {};
    std::deque<Node> finished = {};
  };

  Node node_at(Discrete state, Zone zone, std::uint32_t step) {
    const auto [group, is_new] =
        kept_->groups.try_emplace({state.begin(), state.end()}, Group{LuBounds(zone.clocks())});
    if (is_new) bounds_.raise(state, group->second.bounds);
    return {&*group, std::move(zone), step};
  }

  /// The other search finds the faults.
  std::vector<Node> successors(const Zone& source, std::optional<Discrete> state) {
    session_.budget.poll();
    ++session_.stats.counts["zones.watched"];
    std::vector<Node> found;
    std::vector<KeptStep> steps = semantics_.kept_steps(state);
    for (std::uint32_t place = 0; place < steps.size(); ++place) {
      KeptStep& step = steps[place];
      Zone zone = source;
      if (step.fault || !zone.constrain(step.guard)) continue;
      if (Zone anywhere = zone; !finish_step(anywhere, step.view())) continue;
      if (semantics_.keep_within(step) && finish_step(zone, step.view()))
        found.push_back(node_at(step.target, std::move(zone), place));
    }
    return found;
  }

  std::optional<Counterexample> watch_start() {
    for (const Node& start : successors(Zone::zero(network_.clocks.size()), {})) {
      if (const auto found = semantics_.is_trigger(start.state()) ? watch(start) : std::nullopt)
        return run_for(*found, {start.step}, 0);
    }
    return std::nullopt;
  }

  std::optional<Counterexample> watch_reached(Discrete state, absl::FunctionRef<Conjunction()> constraints,
                                              absl::FunctionRef<Path()> path) {
    const std::optional<Conjunction> within =
        semantics_.is_trigger(state) ? semantics_.stays(state) : std::nullopt;
    Zone zone = Zone::universe(network_.clocks.size());
    if (!within || !zone.constrain(constraints()) || !zone.constrain(*within) ||
        !watch(node_at(state, zone, 0)))
      return std::nullopt;
    // That zone was extrapolated, and a run needs the one that the path really reaches.
    const Path stem = path();
    zone = Zone::zero(network_.clocks.size());
    const bool is_reached = std::ranges::all_of(steps_along(semantics_, stem), [&](const KeptStep& step) {
      return zone.constrain(step.guard) && finish_step(zone, step.view());
    });
    const auto found = is_reached && zone.constrain(*within) ? watch(node_at(state, zone, 0)) : std::nullopt;
    if (!found) throw std::logic_error("an extrapolated zone has a run that the zone has not");
    return run_for(*found, stem, stem.size());
  }

  Counterexample run_for(const Finding& found, Path path, std::size_t watched_from) {
    const std::size_t stem = path.size() + found.loop_depth;
    for (const Frame& frame : std::span(path_).subspan(1)) path.push_back(frame.node.step);
    return found.end
               ? timed_run(network_, semantics_, path, session_.budget, found.end, watched_from)
               : timed_lasso(session_.ctx, network_, semantics_, path, stem, watched_from, session_.budget);
  }

  static bool simulates(const Node& node, const Node& other) {
    return other.zone.is_simulated_by(node.zone, node.group->second.bounds);
  }

  /// Puts it on the path, unless it is known to have no such run.
  std::optional<Finding> enter(Node node) {
    Group& group = node.group->second;
    if (std::ranges::any_of(group.finished, [&](const Node* other) { return simulates(*other, node); }))
      return std::nullopt;
    const Node& own = path_.emplace_back(Frame{std::move(node)}).node;
    for (const std::size_t depth : group.depths) {
      if (simulates(own, path_[depth].node)) return Finding{std::nullopt, depth};
    }
    group.depths.push_back(path_.size() - 1);
    if (const std::optional<Zone> end = part_within(own.zone, semantics_.endings(own.state())))
      return Finding{end->constraints()};
    path_.back().untried = successors(own.zone, own.state());
    return std::nullopt;
  }

  void finish() {
    const Node& node = kept_->finished.emplace_back(std::move(path_.back().node));
    path_.pop_back();
    Group& group = node.group->second;
    group.depths.pop_back();
    std::erase_if(group.finished, [&](const Node* other) { return simulates(node, *other); });
    group.finished.push_back(&node);
  }

  std::optional<Finding> watch(const Node& start) {
    for (const Frame& frame : std::exchange(path_, {})) frame.node.group->second.depths.clear();
    std::optional<Finding> found = enter(start);
    while (!found && !path_.empty()) {
      if (path_.back().untried.empty()) {
        finish();
        continue;
      }
      Node next = std::move(path_.back().untried.back());
      path_.back().untried.pop_back();
      found = enter(std::move(next));
    }
    return found;
  }

  Session& session_;
  const TimedNetwork& network_;
  TimedSemantics semantics_;
  LocationBounds bounds_;
  std::shared_ptr<Kept> kept_;
  std::unique_ptr<Engine<TimedNetwork>> reachability_;
  std::vector<Frame> path_;
};

}  // namespace

std::unique_ptr<Engine<TimedNetwork>> make_liveness_search(Session& session, const TimedNetwork& network,
                                                           const ZoneOptions& options) {
  return std::make_unique<LivenessSearch>(session, network, options);
}

}  // namespace hone::detail
