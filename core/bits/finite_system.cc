#include "hone/core/bits/finite_system.h"

#include "hone/core/passes/blocks.h"
#include "hone/core/simplifier.h"

namespace hone::bits {
namespace {

/// The variables whose first values cannot matter: each way out of the start sets them unread, and none leads
/// back.
TermSet set_at_the_start(const Context& ctx, const Program& blocks) {
  TermSet unneeded;
  if (std::ranges::count(blocks.edges, blocks.initial, &Program::Edge::target) > 0) return unneeded;
  for (const Variable& variable : blocks.variables) unneeded.insert(variable.term);
  for (const Program::Edge& edge : blocks.edges) {
    if (edge.source != blocks.initial) continue;
    TermSet still;
    for (const Update& update : relation_of(edge).updates()) {
      if (unneeded.contains(update.variable)) still.insert(update.variable);
    }
    for (const Term read : variables_of(ctx, relation_of(edge).terms())) still.erase(read);
    unneeded = std::move(still);
  }
  return unneeded;
}

}  // namespace

Transformed<Program, TransitionSystem> to_finite_system(Context& ctx, const Program& blocks,
                                                        bool keeps_unread) {
  // Most locations lie within blocks, and need no number.
  std::map<LocationId, Term> numbers{{blocks.initial, {}}};
  std::vector<Term> terms;
  for (const Program::Edge& edge : blocks.edges) {
    numbers.insert({{edge.source, {}}, {edge.target, {}}});
    std::ranges::copy(relation_of(edge).terms(), std::back_inserter(terms));
  }
  std::vector<std::string> names;
  for (const auto& [location, number] : numbers) names.push_back(blocks.locations[location].name);
  const Term counter = ctx.variable("@location", ctx.enum_sort("@Location", names));
  std::vector<Term> errors;
  for (std::int64_t next = 0; auto& [location, number] : numbers) {
    number = ctx.constant(ctx.sort(counter), next++);
    if (blocks.locations[location].error) errors.push_back(ctx.eq(counter, number));
  }

  for (const Variable& variable : blocks.variables) {
    if (keeps_unread && variable.role != Variable::Role::Temporary) terms.push_back(variable.term);
  }
  const std::vector<Term> read = variables_of(ctx, terms);
  const auto is_read = [&](Term variable) { return std::ranges::binary_search(read, variable); };
  TransitionSystem system{.bad = ctx.any(errors)};
  const TermSet unneeded = set_at_the_start(ctx, blocks);
  std::vector<Term> starts{ctx.eq(counter, numbers.at(blocks.initial))};
  Run blank;
  std::vector<std::size_t> places;
  for (const Variable& variable : blocks.variables) {
    if (is_read(variable.term)) system.variables.push_back(variable);
    places.resize(system.variables.size(), blank.initial.size());
    blank.initial.push_back(Value::zero(ctx.sort(variable.term)));
    if (is_read(variable.term) && unneeded.contains(variable.term))
      starts.push_back(ctx.eq(variable.term, ctx.constant(ctx.sort(variable.term), blank.initial.back())));
  }
  system.init = ctx.all(starts);
  system.variables.push_back({counter});
  for (const Program::Edge& edge : blocks.edges) {
    const Relation& step = relation_of(edge);
    std::vector<Update> updates{{counter, numbers.at(edge.target)}};
    std::ranges::copy_if(step.updates(), std::back_inserter(updates), is_read, &Update::variable);
    system.transitions.push_back(
        {Relation(ctx.all({ctx.eq(counter, numbers.at(edge.source)), step.guard()}), std::move(updates),
                  {step.locals().begin(), step.locals().end()})});
  }

  const auto lift_run = [blank, places](const Run& found) {
    Run run{blank.initial, found.steps};
    for (std::size_t i = 0; i < places.size(); ++i) run.initial[places[i]] = found.initial[i];
    return run;
  };
  const auto lift_invariant = [&ctx, counter, numbers, start = blocks.initial](
                                  const TransitionSystem::Invariant& found,
                                  const Interpolate& /*interpolate*/) {
    Program::Invariant invariant{.induction = found.induction};
    for (const auto& [location, number] : numbers)
      invariant.at[location] = Simplifier(ctx, {{counter, number}})(found.formula);
    invariant.at[start] = kTrue;
    return invariant;
  };
  return {std::move(system), {lift_run, lift_invariant}};
}

}  // namespace hone::bits
