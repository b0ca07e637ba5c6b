#include "hone/analysis/refinement/trace_checker.h"

#include <algorithm>

#include "hone/analysis/detail/stepwise_execution.h"
#include "hone/core/simplifier.h"

namespace hone {

Hint UnrolledPath::hint(Context& ctx, Term timed_formula) const {
  const Term formula = simplify(ctx, unroller.untimed(timed_formula));
  return {formula, variables_of(ctx, formula)};
}

std::variant<Execution<Relation>, Refutation, Unknown> TraceChecker::check(const Path& path) {
  // Beyond this, one formula for the whole path costs more than trying to walk it.
  constexpr std::size_t longest_solved_at_once = 40;
  if (!solver_) solver_ = backend_->make_solver();
  if (path.steps.size() > longest_solved_at_once) {
    if (auto found = detail::execute_stepwise(*backend_, *solver_, path)) return std::move(*found);
  }

  unroller_.reset();
  UnrolledPath unrolled{unroller_, {unroller_.timed(path.first)}, {}};
  for (const auto& [action, state] : path.steps) {
    backend_->budget().poll();
    unrolled.steps.push_back(unroller_.append(action));
    unrolled.states.push_back(unroller_.timed(state));
  }
  {
    const Stopwatch stopwatch(backend_->stats().seconds["cegar.feasibility"]);
    const Scope scope(*solver_);
    solver_->add(unrolled.states[0]);
    for (const Term step : unrolled.steps) solver_->add(step);
    const Answer answer = solver_->check();
    if (answer == Answer::Sat) return read_execution(path, unrolled);
    if (answer == Answer::Unknown)
      return Unknown{"the solver cannot tell whether a path to the error is feasible"};
  }
  auto hints = refuter_(unrolled);
  if (!hints) return Unknown{"no progress: a spurious counterexample cannot be explained"};
  if (hints->size() != unrolled.states.size())
    throw std::invalid_argument("a refuter must give one hint for each state");
  const std::size_t wrong = first_wrong(path, *hints);
  return Refutation{std::move(*hints), wrong};
}

Execution<Relation> TraceChecker::read_execution(const Path& path, const UnrolledPath& unrolled) {
  Context& ctx = backend_->ctx();
  Execution<Relation> execution;
  std::vector<Term> formulas = unrolled.steps;
  formulas.push_back(unrolled.states[0]);
  for (const Term timed : variables_of(ctx, formulas)) {
    if (unroller_.is_state_at(timed, 0))
      execution.initial.emplace(unroller_.untimed(timed), solver_->value(timed));
  }
  for (std::size_t i = 0; i < path.steps.size(); ++i) {
    auto& step = execution.steps.emplace_back(Execution<Relation>::Step{path.steps[i].action, {}});
    for (const Term local : step.action.locals())
      step.choices.push_back(solver_->value(unroller_.copy(local, i)));
  }
  return execution;
}

std::size_t TraceChecker::first_wrong(const Path& path, const std::vector<Hint>& hints) {
  for (std::size_t i = 0; i < hints.size(); ++i) {
    const Term state = i == 0 ? path.first : path.steps[i - 1].state;
    const Hint& hint = hints[i];
    const bool known = hint.formula.is_true()
                           ? hint.variables.empty() ||
                                 std::ranges::includes(variables_of(backend_->ctx(), state), hint.variables)
                           : entails_(state, hint.formula);
    if (!known) return i;
  }
  return 0;
}

}  // namespace hone
