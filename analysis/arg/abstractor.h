#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "hone/analysis/arg/arg.h"
#include "hone/analysis/precision.h"
#include "hone/core/diagnostics.h"
#include "hone/solver/solver.h"

namespace hone {

struct ExplorationOptions {
  SearchOrder order = breadth_first();
  /// Stop at this many abstract counterexamples; 0 finds them all.
  std::size_t stop_after = 1;
  Observer* observer = nullptr;
  /// Past this many nodes, exploring throws `Unsupported`; 0 means no limit.
  std::size_t max_nodes = 0;

  void require_room(const ArgGraph& graph) const {
    if (max_nodes != 0 && graph.capacity() > max_nodes)
      throw Unsupported("a graph of more than " + std::to_string(max_nodes) + " nodes");
  }

  bool has_enough(const ArgGraph& graph) const {
    return stop_after != 0 && graph.errors().size() >= stop_after;
  }
};

/// Explores an `Lts` in a `Domain`. After pruning it resumes, and redoes only the moves that lost a child
/// and the nodes that lost their cover. The Lts and the domain must outlive it.
template <Lts L, Domain<typename L::Action> D>
class ArgAbstractor {
 public:
  using State = typename D::State;
  using Action = typename L::Action;
  using Proof = Arg<State, Action>;
  using Prec = Located<typename D::Prec>;
  using Cut = std::vector<NodeId>;

  ArgAbstractor(L& lts, D& domain, Session& session, ExplorationOptions options = {})
      : lts_(lts),
        domain_(domain),
        budget_(session.budget),
        options_(std::move(options)),
        arg_(std::make_shared<Proof>(ArgGraph(options_.order, session.stats, options_.observer))) {}

  bool explore(const Prec& precision) {
    ArgGraph& graph = arg_->graph();
    if (graph.roots().empty()) add_roots(precision);
    while (!options_.has_enough(graph)) {
      const auto node = graph.next();
      if (!node) break;
      budget_.poll();
      options_.require_room(graph);
      if (graph[*node].status == ArgGraph::Status::Expanded || !try_cover(*node)) expand(*node, precision);
    }
    return graph.errors().empty();
  }

  void prune(const Cut& cut) { arg_->graph().prune(cut); }
  std::shared_ptr<const Proof> proof() const { return arg_; }
  D& domain() const { return domain_; }

 private:
  struct Successor {
    std::uint32_t move;
    Action action;
    LocationId location;
    State state;
  };

  void add_roots(const Prec& precision) {
    const LocationId location = lts_.initial();
    std::vector<State> states;
    domain_.init(precision.at(location), [&](State state) { states.push_back(std::move(state)); });
    for (State& state : states)
      arg_->add(kNoNode, 0, std::nullopt, location, lts_.is_error(location), std::move(state));
  }

  bool try_cover(NodeId node) {
    const State& state = arg_->state(node);
    const auto coverer = arg_->graph().find_reached(
        arg_->graph()[node].location, [&](std::size_t shape) { return key_in(domain_, state, shape); },
        [&](NodeId other) { return domain_.leq(state, arg_->state(other)); });
    if (coverer) arg_->graph().cover(node, *coverer);
    return coverer.has_value();
  }

  /// The graph changes only after all successors are known, so an interrupt leaves it consistent.
  void expand(NodeId node, const Prec& precision) {
    const ArgGraph::Node& from = arg_->graph()[node];
    const bool again = from.status == ArgGraph::Status::Expanded;
    std::vector<Successor> successors;
    std::uint32_t moves_seen = 0;
    lts_.moves(from.location, [&](const Action& action, LocationId target) {
      const std::uint32_t move = moves_seen++;
      if (again && std::ranges::count(from.moves_to_redo, move) == 0) return;
      const auto ancestor = widens(domain_) ? arg_->graph().ancestor_at(node, target) : std::nullopt;
      domain_.post(arg_->state(node), action, precision.at(target), [&](State state) {
        if (ancestor) state = widen_in(domain_, arg_->state(*ancestor), state, precision.at(target));
        if (!again || !has_child_including(node, move, state))
          successors.push_back({move, action, target, std::move(state)});
      });
    });
    const std::size_t shape = shape_in(domain_, arg_->state(node));
    arg_->graph().set_expanded(node, shape, key_in(domain_, arg_->state(node), shape));
    for (Successor& next : successors) {
      arg_->add(node, next.move, std::move(next.action), next.location, lts_.is_error(next.location),
                std::move(next.state));
    }
  }

  bool has_child_including(NodeId node, std::uint32_t move, const State& state) {
    return std::ranges::any_of(arg_->graph()[node].children, [&](NodeId child) {
      return arg_->graph()[child].move == move && domain_.leq(state, arg_->state(child));
    });
  }

  L& lts_;
  D& domain_;
  const Budget& budget_;
  ExplorationOptions options_;
  std::shared_ptr<Proof> arg_;
};

}  // namespace hone
