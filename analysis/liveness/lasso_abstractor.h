#pragma once

#include <memory>

#include <absl/container/flat_hash_map.h>

#include "hone/analysis/cegar.h"
#include "hone/analysis/liveness/cycle_search.h"
#include "hone/analysis/precision.h"
#include "hone/core/product_lts.h"

namespace hone {

/// An abstract state graph. Once it is complete and has no lasso, it proves that no run takes accepting moves
/// for ever. Only equal states share a node, since a cover or a join could close a cycle that no run has.
template <State S, Action A>
struct StateGraph {
  struct Node {
    LocationId location;
    S state;
    std::vector<A> actions = {};  ///< One for each of its edges in `shape`.
    bool is_expanded = false;
  };

  std::vector<Node> nodes;
  CycleGraph shape;
  std::optional<CycleGraph::Lasso> lasso;
};

/// Explores an `Lts` in a `Domain` until it finds a cycle with a move for which `is_accepting_move` holds. It
/// does not look for errors. The Lts and the domain must outlive it.
template <Lts L, Domain<typename L::Action> D>
class LassoAbstractor {
 public:
  using State = typename D::State;
  using Action = typename L::Action;
  using Proof = StateGraph<State, Action>;
  using Prec = Located<typename D::Prec>;
  /// Each refinement starts the graph over.
  struct Cut {};

  /// Past `max_nodes`, unless that is 0, exploring throws `Unsupported`.
  LassoAbstractor(L& lts, D& domain, Session& session, CycleSearch search = CycleSearch::OnePass,
                  std::size_t max_nodes = 0)
      : lts_(lts), domain_(domain), session_(session), search_(search), max_nodes_(max_nodes) {}

  bool explore(const Prec& precision) {
    if (graph_->shape.roots == 0) {
      domain_.init(precision.at(lts_.initial()),
                   [&](State state) { node_of(lts_.initial(), std::move(state)); });
      graph_->shape.roots = graph_->nodes.size();
    }
    graph_->lasso = find_lasso(graph_->shape, search_, [&](NodeId node) { expand(node, precision); });
    return !graph_->lasso;
  }

  void prune(const Cut& /*cut*/) {
    graph_ = std::make_shared<Proof>();
    buckets_.clear();
  }
  std::shared_ptr<const Proof> proof() const { return graph_; }
  D& domain() const { return domain_; }

 private:
  NodeId node_of(LocationId location, State state) {
    const std::size_t shape = shape_in(domain_, state);
    std::vector<NodeId>& bucket = buckets_[{location, key_in(domain_, state, shape)}];
    for (const NodeId other : bucket) {
      const State& known = graph_->nodes[other].state;
      if (domain_.leq(state, known) && domain_.leq(known, state)) return other;
    }
    if (max_nodes_ != 0 && graph_->nodes.size() == max_nodes_)
      throw Unsupported("a graph of more than " + std::to_string(max_nodes_) + " nodes");
    graph_->nodes.push_back({location, std::move(state)});
    graph_->shape.edges.emplace_back();
    return bucket.emplace_back(static_cast<NodeId>(graph_->nodes.size() - 1));
  }

  void expand(NodeId node, const Prec& precision) {
    if (graph_->nodes[node].is_expanded) return;
    session_.budget.poll();
    const State from = graph_->nodes[node].state;
    std::vector<Action> actions;
    std::vector<std::pair<LocationId, State>> successors;
    for_each_move(lts_, graph_->nodes[node].location, from, precision,
                  [&](const Action& action, LocationId target) {
                    domain_.post(from, action, precision.at(target), [&](State state) {
                      actions.push_back(action);
                      successors.emplace_back(target, std::move(state));
                    });
                  });
    std::vector<CycleGraph::Edge> edges;
    for (auto& [target, state] : successors)
      edges.push_back(
          {node_of(target, std::move(state)), is_accepting_move(lts_, actions[edges.size()], target)});
    graph_->shape.edges[node] = std::move(edges);
    graph_->nodes[node].actions = std::move(actions);
    graph_->nodes[node].is_expanded = true;
    ++session_.stats.counts["asg.expanded"];
  }

  L& lts_;
  D& domain_;
  Session& session_;
  CycleSearch search_;
  std::size_t max_nodes_;
  std::shared_ptr<Proof> graph_ = std::make_shared<Proof>();
  absl::flat_hash_map<std::pair<LocationId, std::size_t>, std::vector<NodeId>> buckets_;
};

}  // namespace hone
