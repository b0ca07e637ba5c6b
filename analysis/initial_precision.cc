#include "hone/analysis/initial_precision.h"

#include <algorithm>

#include "hone/core/simplifier.h"
#include "hone/core/specialise.h"

namespace hone {
namespace {

void collect_conditions(Context& ctx, const Stmt& statement, std::vector<Term>& conditions) {
  const auto collect_each = [&](const std::vector<Stmt>& parts) {
    for (const Stmt& part : parts) collect_conditions(ctx, part, conditions);
  };
  statement.visit(Overloaded{
      [&](const Stmt::Assume& assume) { conditions.push_back(assume.condition); },
      [&](const Stmt::Sequence& sequence) { collect_each(sequence.parts); },
      [&](const Stmt::Choice& choice) { collect_each(choice.branches); },
      [&](const Stmt::If& branch) {
        conditions.push_back(branch.condition);
        collect_each({branch.then, branch.otherwise});
      },
      [&](const Stmt::Loop& loop) { collect_each({loop.body}); },
      [&](const Relation& relation) { conditions.push_back(specialise(ctx, relation).relation.guard()); },
      [](const auto& /*other*/) {}});
}

std::vector<Hint> condition_hints(Context& ctx, const Program& program, bool property_only) {
  std::vector<Term> conditions;
  for (const Program::Edge& edge : program.edges) {
    if (!property_only || program.locations[edge.target].error)
      collect_conditions(ctx, edge.statement, conditions);
  }
  TermSet state;
  for (const Variable& variable : program.variables) {
    if (variable.role != Variable::Role::Temporary) state.insert(variable.term);
  }
  Simplifier simplifier(ctx);
  TermSet seen;
  std::vector<Hint> hints;
  for (const Term condition : conditions) {
    for (const Term atom : atoms(ctx, simplifier(condition))) {
      if (!seen.insert(atom).second) continue;
      Hint hint{atom, variables_of(ctx, atom)};
      if (std::ranges::all_of(hint.variables, [&](Term variable) { return state.contains(variable); }))
        hints.push_back(std::move(hint));
    }
  }
  return hints;
}

}  // namespace

std::vector<Hint> initial_hints(Context& ctx, const Program& program, InitialPrecision kind) {
  if (kind == InitialPrecision::Empty) return {};
  if (kind == InitialPrecision::AllAssumptions || kind == InitialPrecision::Property)
    return condition_hints(ctx, program, kind == InitialPrecision::Property);
  Hint hint;
  for (const Variable& variable : program.variables) {
    const bool wanted = kind == InitialPrecision::AllVariables ? variable.role != Variable::Role::Temporary
                                                               : variable.role == Variable::Role::Control;
    if (wanted) hint.variables.push_back(variable.term);
  }
  std::ranges::sort(hint.variables);
  return {hint};
}

}  // namespace hone
