#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "hone/analysis/arg/arg.h"
#include "hone/analysis/arg/joins.h"
#include "hone/analysis/arg/move_record.h"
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
///
/// State-aware moves are asked for again at every expanded node when the precision changes. New ones are
/// explored, and the children of withdrawn ones are pruned. That needs `==` on actions; without it, the graph
/// starts over.
///
/// In a domain that merges, a node that nothing covers takes in the other states at its location before it is
/// expanded. See `Joins`.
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
    if (kIsStateAware || merges(domain_)) adapt_to(precision);
    if (graph.roots().empty()) add_roots(precision);
    while (!options_.has_enough(graph)) {
      const auto node = graph.next();
      if (!node) break;
      budget_.poll();
      options_.require_room(graph);
      if (graph[*node].status == ArgGraph::Status::Waiting) {
        if (try_cover(*node)) continue;
        if (merges(domain_)) merge_into(*node, precision);
      }
      expand(*node, precision);
    }
    return graph.errors().empty();
  }

  void prune(const Cut& cut) {
    if (merges(domain_)) joins_.suspect(arg_->graph(), cut);
    arg_->graph().prune(cut);
  }

  std::shared_ptr<const Proof> proof() const { return arg_; }
  D& domain() const { return domain_; }

 private:
  static constexpr bool kIsStateAware = HasStateAwareMoves<L, State, Prec>;

  using Moves = MoveRecord<Action>;
  struct Successor {
    std::uint32_t move;
    Action action;
    LocationId location;
    State state;
  };

  /// Removes or reopens what an earlier precision left in the graph and the new one cannot rely on.
  void adapt_to(const Prec& precision) {
    ArgGraph& graph = arg_->graph();
    const bool has_changed = last_precision_ != precision;
    if (has_changed) last_precision_ = precision;
    graph.prune(joins_.settle(graph, has_changed));
    if (!kIsStateAware || !has_changed) return;
    if constexpr (std::equality_comparable<Action>) {
      graph.revisit_expanded();
    } else {
      graph.prune(Cut(graph.roots().begin(), graph.roots().end()));
    }
  }

  void add(NodeId parent, std::uint32_t move, std::optional<Action> action, LocationId location,
           State state) {
    const NodeId node =
        arg_->add(parent, move, std::move(action), location, lts_.is_error(location), std::move(state));
    if (merges(domain_)) joins_.offer(arg_->graph(), node);
  }

  void add_roots(const Prec& precision) {
    const LocationId location = lts_.initial();
    std::vector<State> states;
    domain_.init(precision.at(location), [&](State state) { states.push_back(std::move(state)); });
    for (State& state : states) add(kNoNode, 0, std::nullopt, location, std::move(state));
  }

  bool try_cover(NodeId node) {
    const State& state = arg_->state(node);
    const auto coverer = arg_->graph().find_reached(
        arg_->graph()[node].location, [&](std::size_t shape) { return key_in(domain_, state, shape); },
        [&](NodeId other) { return domain_.leq(state, arg_->state(other)); });
    if (coverer) arg_->graph().cover(node, *coverer);
    return coverer.has_value();
  }

  /// The waiting nodes that it takes in are covered when their turn comes.
  void merge_into(NodeId node, const Prec& precision) {
    const ArgGraph& graph = arg_->graph();
    const LocationId location = graph[node].location;
    State joined = arg_->state(node);
    std::vector<NodeId> taken;
    for (const NodeId other : joins_.partners(graph, node)) {
      if (auto both = merge_in(domain_, joined, arg_->state(other), precision.at(location))) {
        joined = std::move(*both);
        taken.push_back(other);
      }
    }
    if (taken.empty()) return;
    const bool has_grown = !domain_.leq(joined, arg_->state(node));
    // Joins alone could climb for ever round a loop.
    if (const auto ancestor = has_grown ? graph.ancestor_at(graph[node].parent, location) : std::nullopt)
      joined = widen_in(domain_, arg_->state(*ancestor), joined, precision.at(location));
    if (has_grown) arg_->set_state(node, std::move(joined));
    joins_.record(graph, node, taken, has_grown);
  }

  /// The graph changes only after all successors are known, so an interrupt leaves it consistent.
  void expand(NodeId node, const Prec& precision) {
    const ArgGraph::Node& from = arg_->graph()[node];
    const bool again = from.status == ArgGraph::Status::Expanded;
    const Moves none;
    const Moves& earlier = kIsStateAware && again ? moves_[node] : none;
    Moves moves;
    std::uint32_t moves_seen = 0;
    std::vector<Successor> successors;
    for_each_move(
        lts_, from.location, arg_->state(node), precision, [&](const Action& action, LocationId target) {
          const typename Moves::Entry move = kIsStateAware ? moves.add(action, target, earlier)
                                                           : typename Moves::Entry{moves_seen++, !again};
          if (!move.is_new && std::ranges::count(from.moves_to_redo, move.number) == 0) return;
          const auto ancestor = widens(domain_) ? arg_->graph().ancestor_at(node, target) : std::nullopt;
          domain_.post(arg_->state(node), action, precision.at(target), [&](State state) {
            if (ancestor) state = widen_in(domain_, arg_->state(*ancestor), state, precision.at(target));
            if (move.is_new || !has_child_including(node, move.number, state))
              successors.push_back({move.number, action, target, std::move(state)});
          });
        });
    const std::size_t shape = shape_in(domain_, arg_->state(node));
    arg_->graph().set_expanded(node, shape, key_in(domain_, arg_->state(node), shape));
    if (kIsStateAware) keep_only(node, std::move(moves));
    for (Successor& next : successors)
      add(node, next.move, std::move(next.action), next.location, std::move(next.state));
  }

  void keep_only(NodeId node, Moves moves) {
    ArgGraph& graph = arg_->graph();
    Cut withdrawn;
    for (const NodeId child : graph[node].children) {
      if (!moves.has(graph[child].move)) withdrawn.push_back(child);
    }
    graph.prune(withdrawn, false);
    moves_.resize(graph.capacity());
    moves_[node] = std::move(moves);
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
  std::optional<Prec> last_precision_;
  std::vector<Moves> moves_;  // By node, for state-aware moves.
  Joins joins_;
};

}  // namespace hone
