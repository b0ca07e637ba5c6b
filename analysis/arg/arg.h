#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "hone/analysis/arg/graph.h"
#include "hone/analysis/trace.h"

namespace hone {

/// An abstract reachability graph. Once nothing waits and no error is in it, it proves safety.
template <State S, Action A>
class Arg {
 public:
  using State = S;
  using Action = A;

  explicit Arg(ArgGraph graph) : graph_(std::move(graph)) {}

  const ArgGraph& graph() const { return graph_; }
  ArgGraph& graph() { return graph_; }
  const S& state(NodeId node) const { return states_[node]; }
  /// The action that leads to a node other than a root.
  const A& action(NodeId node) const {
    return actions_[node].value();
  }  // NOLINT(bugprone-unchecked-optional-access)

  NodeId add(NodeId parent, std::uint32_t move, std::optional<A> action, LocationId location, bool is_error,
             S state) {
    const NodeId node = graph_.add(parent, move, location, is_error);
    if (node == states_.size()) {
      states_.push_back(std::move(state));
      actions_.push_back(std::move(action));
    } else {
      states_[node] = std::move(state);
      actions_[node] = std::move(action);
    }
    return node;
  }

  /// For an abstractor that changes states in place. If it strengthens one, it must mend what the node
  /// covers. It may weaken only a node that is waiting.
  void set_state(NodeId node, S state) { states_[node] = std::move(state); }

  Trace<S, A> trace_to(NodeId node) const {
    const std::vector<NodeId> path = graph_.path_to(node);
    Trace<S, A> trace{state(path[0]), {}};
    for (const NodeId next : std::span(path).subspan(1)) trace.steps.push_back({action(next), state(next)});
    return trace;
  }

 private:
  ArgGraph graph_;
  std::vector<S> states_;
  std::vector<std::optional<A>> actions_;
};

/// For each location that a complete graph reaches, the union of its states: an inductive invariant.
std::map<LocationId, Term> invariant_of(Context& ctx, const ArgGraph& graph,
                                        absl::FunctionRef<Term(NodeId)> formula);

}  // namespace hone
