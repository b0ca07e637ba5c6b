#include "hone/formalisms/circuit/detail/circuit.h"

#include <bit>

#include <absl/strings/str_cat.h>

namespace hone::detail {

Program with_justice(Context& ctx, const TransitionSystem& system, const std::vector<Term>& conditions) {
  const auto count = static_cast<LocationId>(conditions.size());
  Program program{system.variables};
  for (LocationId i = 0; i < count; ++i) program.add_location(absl::StrCat("waiting for condition ", i));
  program.initial = program.add_location("start");
  program.add_edge(program.initial, 0, Stmt::assume(ctx.all({system.init, system.constraint})), {}, "reset");
  const auto clock_if = [&](Term condition) {
    return Stmt::sequence(
        {Stmt::assume(condition), system.transitions[0].statement, Stmt::assume(system.constraint)});
  };
  for (LocationId i = 0; i < count; ++i) {
    program.add_edge(i, i, clock_if(ctx.negate(conditions[i])), {}, "clock");
    program.add_edge(i, (i + 1) % count, clock_if(conditions[i]), {},
                     absl::StrCat("clock, with condition ", i));
  }
  program.edges.back().accepting = true;
  return program;
}

std::vector<Term> justice_conditions(const Circuit& circuit, std::size_t justice) {
  std::vector<Term> conditions = circuit.justice[justice].conditions;
  conditions.insert(conditions.end(), circuit.fairness.begin(), circuit.fairness.end());
  if (conditions.empty()) conditions.push_back(kTrue);
  return conditions;
}

// Each round has its copy of the waiting locations and of the start; see `count_acceptances`.
LocationId waiting_location(std::size_t conditions, std::size_t met) {
  return static_cast<LocationId>(met / conditions * (conditions + 1) + met % conditions);
}

TransitionSystem lower(Context& ctx, const Circuit& circuit) {
  TransitionSystem system{.constraint = ctx.all(circuit.constraints)};
  std::vector<Update> updates;
  std::vector<Term> locals;
  const auto add = [&](const Circuit::Signal& signal, std::optional<Term> next) {
    system.variables.push_back({signal.term, signal.origin});
    if (!next) next = locals.emplace_back(ctx.variable(ctx.name(signal.term) + "'", ctx.sort(signal.term)));
    updates.push_back({signal.term, *next});
  };
  for (const Circuit::Signal& input : circuit.inputs) add(input, std::nullopt);
  std::vector<Term> inits;
  for (const Circuit::State& state : circuit.states) {
    add(state, state.next);
    if (!state.init) continue;
    const bool is_truth = state.init->is_true() || state.init->is_false();
    inits.push_back(!is_truth               ? ctx.eq(state.term, *state.init)
                    : state.init->is_true() ? state.term
                                            : ctx.negate(state.term));
  }
  system.init = ctx.all(inits);
  system.transitions.push_back({Relation(kTrue, std::move(updates), std::move(locals)), {}, "clock"});
  return system;
}

TransitionSystem within_depth(Context& ctx, TransitionSystem system, std::uint32_t depth) {
  const auto width = static_cast<std::uint32_t>(std::bit_width(depth));
  const Term steps =
      system.variables.emplace_back(Variable{ctx.variable("$steps", Sort::bit_vector(width))}).term;
  system.init = ctx.all({system.init, ctx.eq(steps, ctx.bit_vector(width, 0))});
  system.constraint =
      ctx.all({system.constraint, ctx.make(Op::BvUlt, {steps, ctx.bit_vector(width, depth)})});
  const Relation step = *system.transitions[0].statement.as_relation();
  std::vector<Update> updates(step.updates().begin(), step.updates().end());
  updates.push_back({steps, ctx.make(Op::BvAdd, {steps, ctx.bit_vector(width, 1)})});
  system.transitions[0].statement =
      Relation(kTrue, std::move(updates), {step.locals().begin(), step.locals().end()});
  return system;
}

Term any_bad(Context& ctx, const Circuit& circuit, std::span<const std::size_t> places) {
  std::vector<Term> bads;
  for (const std::size_t place : places) bads.push_back(circuit.bads[place].term);
  return ctx.any(bads);
}

}  // namespace hone::detail
