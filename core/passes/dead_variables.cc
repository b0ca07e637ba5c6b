#include "hone/core/passes/dead_variables.h"

#include <set>

#include "hone/core/passes/blocks.h"
#include "hone/core/walk.h"

namespace hone {
namespace {

using Variables = std::set<Term>;

/// What the guard reads, and what the variables that are live afterwards get their values from.
std::vector<Term> live_before(const Context& ctx, const Relation& step, Variables live_after) {
  std::vector<Term> needed{step.guard()};
  for (const Update& update : step.updates()) {
    if (live_after.erase(update.variable) > 0) needed.push_back(update.value);
  }
  needed.insert(needed.end(), live_after.begin(), live_after.end());
  std::vector<Term> live = variables_of(ctx, needed);
  const TermSet locals(step.locals().begin(), step.locals().end());
  std::erase_if(live, [&](Term variable) { return locals.contains(variable); });
  return live;
}

std::vector<Variables> live_variables(const Context& ctx, const Program& blocks) {
  std::vector<std::vector<EdgeId>> incoming(blocks.locations.size());
  std::set<EdgeId> open;
  for (EdgeId id = 0; id < blocks.edges.size(); ++id) {
    incoming[blocks.edges[id].target].push_back(id);
    open.insert(id);
  }
  std::vector<Variables> live(blocks.locations.size());
  while (!open.empty()) {
    const Program::Edge& edge = blocks.edges[open.extract(std::prev(open.end())).value()];
    const std::size_t known = live[edge.source].size();
    for (const Term variable : live_before(ctx, relation_of(edge), live[edge.target]))
      live[edge.source].insert(variable);
    if (live[edge.source].size() > known)
      open.insert(incoming[edge.source].begin(), incoming[edge.source].end());
  }
  return live;
}

/// The new locals come after the old ones, so that a run lifts by dropping their values.
Relation forgetting(Context& ctx, const Relation& step, Variables dying, const Variables& live_after) {
  std::vector<Update> updates;
  for (const Update& update : step.updates()) {
    dying.insert(update.variable);
    if (live_after.contains(update.variable)) updates.push_back(update);
  }
  std::vector<Term> locals(step.locals().begin(), step.locals().end());
  for (const Term variable : dying) {
    if (live_after.contains(variable)) continue;
    locals.push_back(ctx.variable("any " + ctx.name(variable), ctx.sort(variable)));
    updates.push_back({variable, locals.back()});
  }
  return Relation(step.guard(), std::move(updates), std::move(locals));
}

}  // namespace

Transformed<Program, Program> forget_dead_variables(Context& ctx, const Program& blocks) {
  const std::vector<Variables> live = live_variables(ctx, blocks);
  Transformed<Program, Program> result = unchanged(blocks);
  std::vector<std::size_t> choice_counts;
  for (Program::Edge& edge : result.form.edges) {
    const Relation step = relation_of(edge);
    choice_counts.push_back(step.locals().size());
    edge.statement = blocks.locations[edge.target].error
                         ? Relation(step.guard(), {}, {step.locals().begin(), step.locals().end()})
                         : forgetting(ctx, step, live[edge.source], live[edge.target]);
  }
  result.lift.counterexample = [choice_counts](Run run) {
    for (Run::Step& step : run.steps) step.choices.resize(choice_counts.at(step.edge));
    return run;
  };
  return result;
}

}  // namespace hone
