#pragma once

#include <functional>

#include "hone/analysis/arg/refiner.h"
#include "hone/analysis/liveness/lasso_abstractor.h"
#include "hone/analysis/liveness/lasso_checker.h"

namespace hone {

/// Checks the graph's lasso with a solver, and gives the hints of a spurious one to the domain.
template <Lts L, RefinableDomain<typename L::Action> D>
  requires SymbolicAction<typename L::Action>
class LassoRefiner {
 public:
  using Explorer = LassoAbstractor<L, D>;
  using Action = typename L::Action;
  using Counterexample = LassoExecution<Action>;
  /// The variables whose values a loop of these actions must give back: all, or those that steer it.
  using Compared = std::function<std::vector<Term>(std::span<const Action> loop)>;

  LassoRefiner(const Explorer& abstractor, LassoChecker checker, Compared compared,
               Observer* observer = nullptr)
      : domain_(abstractor.domain()),
        checker_(std::move(checker)),
        compared_(std::move(compared)),
        observer_(observer) {}

  Refinement<Explorer, Counterexample> refine(const typename Explorer::Proof& graph,
                                              const typename Explorer::Prec& precision) {
    const CycleGraph::Lasso& lasso = graph.lasso.value();
    Path path{domain_.formula(graph.nodes[lasso.steps[0].source].state), {}};
    std::vector<Action> actions;
    for (const CycleGraph::Step step : lasso.steps) {
      const Relation& relation = actions.emplace_back(graph.nodes[step.source].actions[step.edge]);
      path.steps.push_back({relation, domain_.formula(graph.nodes[graph.shape.target(step)].state)});
    }
    const auto written = [&](std::size_t i) {
      return i < lasso.loop_from
                 ? i
                 : lasso.loop_from + (i - lasso.loop_from) % (actions.size() - lasso.loop_from);
    };
    Refined<Explorer> refined{precision, {}};
    const auto learn = [&](const Refutation& refutation) {
      learn_hints(domain_, refined.precision, refutation, observer_,
                  [&](std::size_t i) { return graph.nodes[lasso.steps[written(i)].source].location; });
      return refined.precision != precision;
    };
    auto verdict =
        checker_.check(path, lasso.loop_from, compared_(std::span(actions).subspan(lasso.loop_from)), learn);
    if (auto* unknown = std::get_if<Unknown>(&verdict)) return std::move(*unknown);
    auto* found = std::get_if<LassoExecution<Relation>>(&verdict);
    if (found == nullptr) return refined;
    Counterexample run{{std::move(found->initial), {}}, found->loop_from};
    for (auto& step : found->steps)
      run.steps.push_back({actions[written(run.steps.size())], std::move(step.choices)});
    return Unsafe<Counterexample>{std::move(run)};
  }

 private:
  D& domain_;
  LassoChecker checker_;
  Compared compared_;
  Observer* observer_;
};

}  // namespace hone
