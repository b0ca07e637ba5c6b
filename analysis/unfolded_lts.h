#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hone/analysis/arg/arg.h"
#include "hone/analysis/detail/edge_paths.h"
#include "hone/analysis/liveness/lasso_abstractor.h"
#include "hone/analysis/liveness/ranked_invariant.h"
#include "hone/analysis/trace.h"
#include "hone/core/form.h"

namespace hone {

template <SymbolicAction A>
struct UnfoldOptions {
  /// Past this many locations, unfolding throws `Unsupported`.
  std::size_t max_locations = 100'000;
  /// The program's first variables, with their roles. Any others that the actions mention come after them.
  std::vector<Variable> variables = {};
  /// What a trace calls an action. By default, it names the two locations.
  std::function<std::string(const A&)> label = nullptr;
  /// A unique name for each location. By default, `L` and its number in the Lts.
  std::function<std::string(LocationId)> name = nullptr;
};

/// An `Lts` as a `Program`, with an edge for each of its full moves. Every engine can check that program, and
/// the certifier can check evidence about it, including what `cegar` found on the Lts itself.
template <SymbolicAction A>
class UnfoldedLts {
 public:
  /// See `unfold`.
  template <Lts L>
  UnfoldedLts(L& lts, Session& session, const UnfoldOptions<A>& options) : ctx_(&session.ctx) {
    const auto number = [&](LocationId original) {
      const auto [known, is_new] = numbers_.try_emplace(original, static_cast<LocationId>(originals_.size()));
      if (!is_new) return known->second;
      if (originals_.size() == options.max_locations)
        throw Unsupported("an Lts with more than " + std::to_string(options.max_locations) + " locations");
      originals_.push_back(original);
      program_.locations.push_back({options.name ? options.name(original) : "L" + std::to_string(original),
                                    {},
                                    lts.is_error(original)});
      return known->second;
    };
    for (LocationId source = number(lts.initial()); source < originals_.size(); ++source) {
      if (program_.locations[source].error) continue;
      session.budget.poll();
      for_each_move(lts, originals_[source], [&](const A& action, LocationId target) {
        session.budget.poll();
        const Relation& relation = actions_.emplace_back(action);
        program_.edges.push_back({source,
                                  number(target),
                                  relation,
                                  {},
                                  options.label ? options.label(action) : "",
                                  is_accepting_move(lts, action, target)});
      });
    }
    program_.variables = detail::with_variables_of_edges(*ctx_, program_, options.variables);
    require_well_formed(*ctx_, program_);
  }

  const Program& program() const { return program_; }
  const A& action(EdgeId edge) const { return actions_.at(edge); }
  /// The Lts's own number for a location of the program.
  LocationId original(LocationId location) const { return originals_.at(location); }

  /// A run of the program in the Lts's own actions, with its repetitions written out. The steps of a lasso
  /// keep their places, so `run.loop_from` applies. Throws `Unsupported` past ten million steps.
  Execution<A> to_execution(const Run& run) const {
    Execution<A> execution;
    for (std::size_t i = 0; i < program_.variables.size(); ++i)
      execution.initial.emplace(program_.variables[i].term, run.initial.at(i));
    for (Run::Step& step : detail::written_out(run))
      execution.steps.push_back({action(step.edge), std::move(step.choices)});
    return execution;
  }

  /// An execution of the Lts as a run of the program. Nothing if no path to an error has its actions, as when
  /// state-aware moves have made actions of their own.
  std::optional<Run> to_run(const Execution<A>& execution) const { return run_of(execution, std::nullopt); }
  std::optional<Run> to_run(const LassoExecution<A>& lasso) const { return run_of(lasso, lasso.loop_from); }

  /// A complete graph of the Lts as an invariant of the program; `formula` gives the meaning of a state. If a
  /// reduction has left out possible moves, it need not be inductive, and the certifier then rejects it.
  template <State S>
  Program::Invariant to_invariant(const Arg<S, A>& arg, auto formula) const {
    const auto reached =
        invariant_of(*ctx_, arg.graph(), [&](NodeId node) { return formula(arg.state(node)); });
    Program::Invariant invariant;
    for (const auto& [original, location] : numbers_)
      invariant.at[location] = reached.contains(original) ? reached.at(original) : kFalse;
    return invariant;
  }

  /// The same for a graph without a lasso.
  template <State S>
  Program::Invariant to_invariant(const StateGraph<S, A>& graph, auto formula) const {
    return ranked_invariant(*ctx_, graph.shape, originals_.size(),
                            [&](NodeId node) -> std::optional<LocatedFormula> {
                              const auto found = numbers_.find(graph.nodes[node].location);
                              if (found == numbers_.end()) return std::nullopt;
                              return LocatedFormula{found->second, formula(graph.nodes[node].state)};
                            });
  }

 private:
  static bool is_same_action(const A& action, const A& other) {
    if constexpr (std::equality_comparable<A>) {
      if (action != other) return false;
    }
    return static_cast<const Relation&>(action).identity() == static_cast<const Relation&>(other).identity();
  }

  /// An execution does not name its locations, so they are searched for. An Lts may build its relations anew
  /// on each call, and then any edge that does the same will serve.
  std::optional<Run> run_of(const Execution<A>& execution, std::optional<std::size_t> loop_from) const {
    const auto path_by = [&](auto is_alike) {
      return detail::violating_path(program_, execution.steps.size(), loop_from,
                                    [&](std::size_t step, EdgeId edge) {
                                      return is_alike(execution.steps[step].action, actions_[edge]);
                                    });
    };
    auto edges = path_by(is_same_action);
    if (!edges) edges = path_by(detail::have_same_terms);
    if (!edges) return std::nullopt;
    Run run{.loop_from = loop_from};
    Evaluator initial = Evaluator::with_zeros(*ctx_, execution.initial);
    for (const Variable& variable : program_.variables) run.initial.push_back(initial(variable.term));
    for (std::size_t i = 0; i < edges->size(); ++i)
      run.steps.push_back({(*edges)[i], execution.steps[i].choices});
    return run;
  }

  Context* ctx_;
  Program program_;
  std::vector<A> actions_;
  std::vector<LocationId> originals_;
  std::map<LocationId, LocationId> numbers_;
};

/// Follows the full moves of an `Lts` from its initial location, up to its error locations, and keeps its
/// accepting marks. It polls the budget. Throws `std::invalid_argument` if the result is ill-formed, as when
/// two variables or two locations have one name. The session must outlive the result.
template <Lts L>
  requires SymbolicAction<typename L::Action>
UnfoldedLts<typename L::Action> unfold(L& lts, Session& session,
                                       const UnfoldOptions<typename L::Action>& options = {}) {
  return {lts, session, options};
}

}  // namespace hone
