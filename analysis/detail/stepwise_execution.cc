#include "hone/analysis/detail/stepwise_execution.h"

#include <algorithm>

#include "hone/core/specialise.h"

namespace hone::detail {

namespace {

/// `state`, with values for the locals and the unwritten variables that make the guard true.
std::optional<Valuation> satisfying(Context& ctx, Solver& solver, const Relation& step,
                                    const Valuation& state) {
  TermMap<Term> known;
  for (const Term variable : variables_of(ctx, step.guard())) {
    if (state.contains(variable))
      known.emplace(variable, ctx.constant(ctx.sort(variable), state.at(variable)));
  }
  const Specialised rest = specialise(ctx, step, std::move(known));
  if (rest.relation.guard().is_false()) return std::nullopt;

  Valuation values = state;
  if (!rest.relation.guard().is_true()) {
    const Scope scope(solver);
    solver.add(rest.relation.guard());
    if (solver.check() != Answer::Sat) return std::nullopt;
    for (const Term variable : variables_of(ctx, rest.relation.guard()))
      values[variable] = solver.value(variable);
  }
  rest.restore(ctx, values);
  return values;
}

}  // namespace

std::optional<Execution<Relation>> execute_stepwise(Backend& backend, Solver& solver, const Path& path) {
  if (!path.first.is_true()) return std::nullopt;
  Context& ctx = backend.ctx();
  Execution<Relation> execution;
  Valuation state;
  for (const auto& [action, next] : path.steps) {
    backend.budget().poll();
    const std::vector<Term> locals(action.locals().begin(), action.locals().end());
    const Term aimed = locals.empty() && !execution.steps.empty()
                           ? action.guard()
                           : ctx.all({action.guard(), action.after(ctx)(next)});
    const auto values = satisfying(ctx, solver, Relation(aimed, {}, locals), state);
    if (!values) return std::nullopt;

    // A variable that is read before any step has written it gets its initial value now.
    Evaluator chosen = Evaluator::with_zeros(ctx, *values);
    for (const Term variable : variables_of(ctx, action.terms())) {
      if (state.contains(variable) || std::ranges::count(locals, variable) > 0) continue;
      state[variable] = execution.initial[variable] = chosen(variable);
    }
    auto& step = execution.steps.emplace_back(Execution<Relation>::Step{action, {}});
    for (const Term local : locals) step.choices.push_back(chosen(local));
    for (const Update& update : action.updates()) state[update.variable] = chosen(update.value);
  }
  return execution;
}

}  // namespace hone::detail
