#include <algorithm>

#include "hone/core/passes/conversions.h"
#include "hone/core/passes/detail/complete_invariant.h"
#include "hone/core/simplifier.h"

namespace hone {

Transformed<TransitionSystem, Program> to_program(Context& ctx, const TransitionSystem& system,
                                                  const Budget& budget) {
  Program program;
  program.variables = system.variables;
  program.initial = program.add_location("start");
  const LocationId running = program.add_location("running");
  // Edge i is transition i.
  for (const TransitionSystem::Transition& transition : system.transitions) {
    program.add_edge(running, running,
                     Stmt::sequence({transition.statement, Stmt::assume(system.constraint)}),
                     transition.origin, transition.label);
  }
  const EdgeId start =
      program.add_edge(program.initial, running, Stmt::assume(ctx.all({system.init, system.constraint})));
  program.add_edge(running, program.add_error_location("bad"), Stmt::assume(system.bad));
  return {program,
          {[start](Run run) {
             std::erase_if(run.steps, [&](const Run::Step& step) { return step.edge >= start; });
             for (Repetition& loop : run.repetitions) --loop.first;
             return run;
           },
           [&ctx, &budget, program, running, bad = system.bad](const Program::Invariant& found,
                                                               const Interpolate& interpolate) {
             if (!found.induction.is_plain() && found.at.contains(running)) {
               const Term good = ctx.negate(bad);
               return TransitionSystem::Invariant{ctx.all({found.at.at(running), good}), found.induction};
             }
             return TransitionSystem::Invariant{
                 complete_invariant(ctx, program, found, interpolate, budget).at.at(running)};
           }}};
}

Transformed<Program, TransitionSystem> to_transition_system(Context& ctx, const Program& program) {
  std::string name = "@location";
  while (std::ranges::any_of(program.variables,
                             [&](const Variable& variable) { return ctx.name(variable.term) == name; }))
    name += '_';
  const Term counter = ctx.variable(name, Sort::integer());
  const auto at = [&](LocationId location) { return ctx.eq(counter, ctx.integer(location)); };

  TransitionSystem system{program.variables, at(program.initial), {}};
  system.variables.push_back({counter, {}, Variable::Role::Control});
  for (const Program::Edge& edge : program.edges) {
    system.transitions.push_back({Stmt::sequence({Stmt::assume(at(edge.source)), edge.statement,
                                                  Stmt::assign(counter, ctx.integer(edge.target))}),
                                  edge.origin, edge.label});
  }
  std::vector<Term> errors;
  for (LocationId location = 0; location < program.locations.size(); ++location) {
    if (program.locations[location].error) errors.push_back(at(location));
  }
  system.bad = ctx.any(errors);
  return {std::move(system),
          {[](Run run) {
             run.initial.pop_back();
             return run;
           },
           [&ctx, counter, count = program.locations.size()](const TransitionSystem::Invariant& found,
                                                             const Interpolate& /*interpolate*/) {
             Program::Invariant invariant{.induction = found.induction};
             for (LocationId location = 0; location < count; ++location) {
               invariant.at[location] = Simplifier(ctx, {{counter, ctx.integer(location)}})(found.formula);
             }
             return invariant;
           }}};
}

}  // namespace hone
