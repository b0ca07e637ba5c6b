// Looks for a maximal run that stays within the query's `stays`. One search finds the reachable zones, with
// subsumption. From each that is bad, a second goes depth first. There a zone may be subsumed only by one
// that is finished, from which no such run exists; subsumption by any other could hide a cycle or make one
// up.

#include <deque>

#include "hone/analysis/zones/detail/location_bounds.h"
#include "hone/analysis/zones/detail/searches.h"
#include "hone/analysis/zones/detail/successors.h"
#include "hone/analysis/zones/detail/timed_path.h"

namespace hone::detail {
namespace {

class LivenessSearch final : public Engine<TimedNetwork> {
 public:
  LivenessSearch(Session& session, const TimedNetwork& network)
      : session_(session), network_(network), semantics_(session.ctx, network), bounds_(network, semantics_) {
    if (!bounds_.diagonals().empty()) throw Unsupported("a constraint on two clocks, with a liveness query");
  }

  Result<TimedNetwork> check() override {
    groups_ = std::make_shared<Groups>();
    nodes_ = std::make_shared<std::deque<Node>>();
    finished_.clear();
    fault_ = nullptr;
    std::vector<const Node*> reached = successors(nullptr);
    for (const Node* start : reached) start->group->second.reached.push_back(start);
    for (std::size_t next = 0; next < reached.size() && fault_ == nullptr; ++next) {
      const Node& node = *reached[next];
      const bool is_trigger =
          (node.parent == nullptr || !network_.query.only_at_start) && semantics_.is_trigger(node.state());
      if (std::optional<Counterexample> run = is_trigger ? watch(node) : std::nullopt)
        return Unsafe<Counterexample>{std::move(*run)};
      for (const Node* successor : successors(&node)) {
        std::vector<const Node*>& known = successor->group->second.reached;
        if (is_covered(*successor, known)) continue;
        known.push_back(reached.emplace_back(successor));
      }
    }
    if (fault_ != nullptr)
      return Unsafe<Counterexample>{timed_run(network_, semantics_, path_to(*fault_), session_.budget)};
    reached.insert(reached.end(), finished_.begin(), finished_.end());
    const auto for_each = [reached, groups = groups_, nodes = nodes_](Proof::Visitor visit) {
      for (const Node* node : reached) visit(node->state(), node->zone.constraints());
    };
    return Safe<Proof>{{reached.size(), for_each, finished_.size()}};
  }

 private:
  struct Node;
  struct Group {
    LuBounds bounds;
    std::vector<const Node*> reached = {};
    std::vector<const Node*> finished = {};
    std::vector<const Node*> on_path = {};
  };
  using Groups = std::map<std::vector<std::int32_t>, Group>;
  struct Node {
    Groups::value_type* group;
    Zone zone;
    const Node* parent;
    std::uint32_t step;  ///< Its place among the parent's.

    Discrete state() const { return group->first; }
  };

  std::vector<const Node*> successors(const Node* from) {
    session_.budget.poll();
    ++session_.stats.counts["zones.expanded"];
    std::vector<const Node*> found;
    std::uint32_t place = 0;
    const auto follow = [&](const TimedStep& step) {
      Zone zone = from != nullptr ? from->zone : Zone::zero(network_.clocks.size());
      if (++place; !zone.constrain(step.guard) || (!step.fault && !finish_step(zone, step))) return;
      if (step.fault) {
        fault_ = &nodes_->emplace_back(Node{nullptr, zone, from, place - 1});
        return;
      }
      const auto [group, is_new] =
          groups_->try_emplace({step.target.begin(), step.target.end()}, Group{LuBounds(zone.clocks())});
      if (is_new) bounds_.raise(step.target, group->second.bounds);
      found.push_back(&nodes_->emplace_back(Node{&*group, std::move(zone), from, place - 1}));
    };
    if (from == nullptr) {
      semantics_.initial_steps(follow);
    } else {
      semantics_.steps(from->state(), follow);
    }
    return found;
  }

  static bool is_covered(const Node& node, std::span<const Node* const> others) {
    return std::ranges::any_of(others, [&](const Node* other) {
      return node.zone.is_simulated_by(other->zone, node.group->second.bounds);
    });
  }

  static std::vector<std::uint32_t> path_to(const Node& node) {
    std::vector<std::uint32_t> path;
    for (const Node* at = &node; at != nullptr; at = at->parent) path.push_back(at->step);
    std::ranges::reverse(path);
    return path;
  }

  /// A run that ends here, or that goes round from a zone on the path which this one simulates.
  std::optional<Counterexample> run_at(const Node& node) {
    const Region stuck{{}, semantics_.live_regions(node.state())};
    if (const std::optional<Zone> end =
            semantics_.can_wait_for_ever(node.state()) ? node.zone : part_within(node.zone, {&stuck, 1}))
      return timed_run(network_, semantics_, path_to(node), session_.budget, end->constraints());
    for (const Node* earlier : node.group->second.on_path) {
      if (earlier->zone.is_simulated_by(node.zone, node.group->second.bounds))
        return timed_lasso(session_.ctx, network_, semantics_, path_to(node), path_to(*earlier).size(),
                           session_.budget);
    }
    return std::nullopt;
  }

  std::optional<Counterexample> watch(const Node& start) {
    // A null entry finishes the one below it.
    for (std::vector open{&start}; !open.empty() && fault_ == nullptr;) {
      const Node* node = open.back();
      if (node == nullptr) {
        Group& group = open.rbegin()[1]->group->second;
        group.finished.push_back(finished_.emplace_back(group.on_path.back()));
        group.on_path.pop_back();
        open.resize(open.size() - 2);
      } else if (!semantics_.stays(node->state()) || is_covered(*node, node->group->second.finished)) {
        open.pop_back();
      } else if (std::optional<Counterexample> run = run_at(*node)) {
        return run;
      } else {
        node->group->second.on_path.push_back(node);
        open.push_back(nullptr);
        std::ranges::copy(successors(node), std::back_inserter(open));
      }
    }
    return std::nullopt;
  }

  Session& session_;
  const TimedNetwork& network_;
  TimedSemantics semantics_;
  LocationBounds bounds_;
  std::shared_ptr<Groups> groups_;
  std::shared_ptr<std::deque<Node>> nodes_;
  std::vector<const Node*> finished_;
  const Node* fault_ = nullptr;
};

}  // namespace

std::unique_ptr<Engine<TimedNetwork>> make_liveness_search(Session& session, const TimedNetwork& network) {
  return std::make_unique<LivenessSearch>(session, network);
}

}  // namespace hone::detail
