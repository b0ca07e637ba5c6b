#include "hone/solver/elimination.h"

#include <algorithm>

#include "hone/core/diagnostics.h"
#include "hone/core/simplifier.h"
#include "hone/core/specialise.h"
#include "hone/solver/projection.h"

namespace hone {
namespace {

std::optional<Term> cover_by_projections(Context& ctx, Solver& solver, const TermSet& doomed, Term formula) {
  constexpr std::size_t most_cubes = 32;
  TermSet keep;
  for (const Term variable : variables_of(ctx, formula)) {
    if (!doomed.contains(variable)) keep.insert(variable);
  }
  const Scope scope(solver);
  solver.add(formula);
  std::vector<Term> cubes;
  for (Answer answer = solver.check(); answer != Answer::Unsat; answer = solver.check()) {
    if (answer == Answer::Unknown || cubes.size() == most_cubes) return std::nullopt;
    try {
      Evaluator model = model_of(ctx, solver);
      cubes.push_back(ctx.all(project(ctx, {&formula, 1}, keep, model)));
    } catch (const Unsupported&) {
      return std::nullopt;
    }
    solver.add(ctx.negate(cubes.back()));
  }
  return ctx.any(cubes);
}

/// Conjuncts that are connected through variables to eliminate.
struct Group {
  std::vector<Term> parts;
  TermSet variables;
};

std::vector<Group> independent_groups(Context& ctx, const Relation& problem) {
  std::vector<Group> groups;
  for (const Term part : conjuncts(ctx, problem.guard())) {
    Group joined;
    for (const Term variable : variables_of(ctx, part)) {
      if (std::ranges::binary_search(problem.locals(), variable)) joined.variables.insert(variable);
    }
    const auto connected = std::ranges::stable_partition(groups, [&](const Group& group) {
      return std::ranges::none_of(joined.variables,
                                  [&](Term variable) { return group.variables.contains(variable); });
    });
    for (const Group& group : connected) {
      joined.parts.insert(joined.parts.end(), group.parts.begin(), group.parts.end());
      joined.variables.insert(group.variables.begin(), group.variables.end());
    }
    groups.erase(connected.begin(), connected.end());
    joined.parts.push_back(part);
    groups.push_back(std::move(joined));
  }
  return groups;
}

}  // namespace

Term eliminate(Context& ctx, Solver& solver, std::vector<Term> variables, Term formula) {
  const Relation problem = specialise(ctx, Relation(formula, {}, std::move(variables))).relation;
  if (problem.locals().empty()) return problem.guard();
  std::vector<Term> results;
  for (const Group& group : independent_groups(ctx, problem)) {
    const Term body = ctx.all(group.parts);
    const auto covered =
        group.variables.empty() ? body : cover_by_projections(ctx, solver, group.variables, body);
    results.push_back(covered ? *covered : quantify(ctx, Op::Exists, problem.locals(), body));
  }
  return simplify(ctx, ctx.all(results));
}

}  // namespace hone
