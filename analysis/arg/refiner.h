#pragma once

#include <span>
#include <variant>
#include <vector>

#include "hone/analysis/arg/abstractor.h"
#include "hone/analysis/cegar.h"
#include "hone/analysis/detail/progress_monitor.h"
#include "hone/analysis/refinement/trace_checker.h"

namespace hone {

/// The symbolic form of the path along `nodes`; `formula` gives the meaning of a state.
template <class S, SymbolicAction A>
Path path_along(const Arg<S, A>& arg, std::span<const NodeId> nodes, auto formula) {
  Path path{formula(arg.state(nodes[0])), {}};
  for (const NodeId node : nodes.subspan(1))
    path.steps.push_back({static_cast<const Relation&>(arg.action(node)), formula(arg.state(node))});
  return path;
}

/// A feasible path's execution, with the graph's own actions in place of their relations.
template <class S, SymbolicAction A>
Execution<A> execution_along(const Arg<S, A>& arg, std::span<const NodeId> nodes, Execution<Relation> found) {
  Execution<A> execution{std::move(found.initial), {}};
  for (std::size_t i = 0; i < found.steps.size(); ++i)
    execution.steps.push_back({arg.action(nodes[i + 1]), std::move(found.steps[i].choices)});
  return execution;
}

/// Gives the domain each hint, at the location that `location_of` names for its place.
template <class D>
void learn_hints(D& domain, Located<typename D::Prec>& precision, const Refutation& refutation,
                 Observer* observer, auto location_of) {
  std::vector<LocationId> locations(refutation.hints.size());
  for (std::size_t i = 0; i < locations.size(); ++i) locations[i] = location_of(i);
  if (observer != nullptr) observer->on_refinement({refutation.hints, refutation.first_wrong, locations});
  for (std::size_t i = 0; i < locations.size(); ++i) {
    if (!refutation.hints[i].variables.empty())
      precision.set(locations[i], domain.refine(precision.at(locations[i]), refutation.hints[i]));
  }
}

enum class Pruning : std::uint8_t {
  Lazy,  ///< From the first state that the refutation shows to be too weak.
  Full,  ///< Everything.
};

struct RefinementOptions {
  Pruning pruning = Pruning::Lazy;
  /// Learn from every counterexample in the graph, not just the oldest.
  bool all_counterexamples = false;
  Observer* observer = nullptr;
};

/// Checks the graph's counterexamples with a solver, and gives the hints of spurious ones to the domain.
/// When one recurs with nothing learnt, it prunes fully; when that does not help, it answers `Unknown`.
template <Lts L, RefinableDomain<typename L::Action> D>
  requires SymbolicAction<typename L::Action>
class ArgRefiner {
 public:
  using Explorer = ArgAbstractor<L, D>;
  using Counterexample = Execution<typename L::Action>;

  ArgRefiner(const Explorer& abstractor, TraceChecker checker, RefinementOptions options = {})
      : domain_(abstractor.domain()), checker_(std::move(checker)), options_(options) {}

  Refinement<Explorer, Counterexample> refine(const typename Explorer::Proof& arg,
                                              const typename Explorer::Prec& precision) {
    Refined<Explorer> refined{precision, {}};
    const auto errors = arg.graph().errors();
    std::vector<Path> spurious;
    for (const NodeId error : errors.first(options_.all_counterexamples ? errors.size() : 1)) {
      const std::vector<NodeId> nodes = arg.graph().path_to(error);
      if (std::ranges::find_first_of(nodes, refined.cut) != nodes.end()) continue;
      spurious.push_back(path_along(arg, nodes, [&](const auto& state) { return domain_.formula(state); }));
      auto verdict = checker_.check(spurious.back());
      if (auto* unknown = std::get_if<Unknown>(&verdict)) return std::move(*unknown);
      if (auto* found = std::get_if<Execution<Relation>>(&verdict))
        return Unsafe<Counterexample>{execution_along(arg, nodes, std::move(*found))};
      learn(arg.graph(), nodes, std::get<Refutation>(verdict), refined);
    }
    const std::size_t repeats = monitor_.count_repeats(spurious[0], refined.precision != precision);
    const bool lazy = options_.pruning == Pruning::Lazy;
    if (repeats > (lazy ? 1 : 0))
      return Unknown{"no progress: a counterexample recurs, and refinement learns nothing from it"};
    if (repeats > 0 || !lazy) refined.cut = {arg.graph().roots()[0]};
    return refined;
  }

 private:
  void learn(const ArgGraph& graph, std::span<const NodeId> nodes, const Refutation& refutation,
             Refined<Explorer>& refined) {
    learn_hints(domain_, refined.precision, refutation, options_.observer,
                [&](std::size_t i) { return graph[nodes[i]].location; });
    refined.cut.push_back(nodes[refutation.first_wrong]);
  }

  D& domain_;
  TraceChecker checker_;
  RefinementOptions options_;
  ProgressMonitor monitor_;
};

}  // namespace hone
