#include "hone/checkers/certifier/detail/declared_constants.h"

#include <algorithm>

namespace hone::detail {

std::vector<Obligation> independence(Context& ctx, const HornSystem& system,
                                     const HornSystem::Counterexample& derivation, const Budget& budget) {
  TermSet declared;
  for (const auto& constant : system.declared_constants) {
    if (ctx.is_variable(constant.term)) declared.insert(constant.term);
  }
  if (declared.empty()) return {};

  std::vector<Term> unknowns;
  TermMap<Term> as_replayed;
  std::vector<Term> conditions;
  std::vector<std::vector<Term>> facts;
  for (const auto& step : derivation.steps) {
    budget.poll();
    const HornSystem::Clause& clause = system.clauses[step.clause];
    TermMap<Term> copies;
    for (std::size_t i = 0; i < clause.variables.size(); ++i) {
      const Term variable = clause.variables[i];
      copies[variable] = unknowns.emplace_back(ctx.variable(ctx.name(variable), ctx.sort(variable)));
      as_replayed[unknowns.back()] = ctx.constant(ctx.sort(variable), step.values[i]);
    }
    Substitution copied(ctx, std::move(copies));
    conditions.push_back(copied(clause.constraint));
    for (std::size_t i = 0; i < clause.body.size(); ++i) {
      const std::vector<Term>& premise = facts[step.premises[i]];
      for (std::size_t k = 0; k < premise.size(); ++k)
        conditions.push_back(ctx.eq(copied(clause.body[i].arguments[k]), premise[k]));
    }
    std::vector<Term>& fact = facts.emplace_back();
    if (clause.head)
      std::ranges::transform(clause.head->arguments, std::back_inserter(fact), std::ref(copied));
  }

  const std::vector<Term> read = variables_of(ctx, conditions);
  const auto found = std::ranges::find_if(read, [&](Term variable) { return declared.contains(variable); });
  if (found == read.end()) return {};
  const std::string dependence =
      "a derivation that depends on the value of '" + ctx.name(*found) + "', which a solution may choose";
  if (!derivation.repetitions.empty()) throw Unsupported(dependence);
  const Term fails = ctx.negate(ctx.all(conditions));
  return {{Substitution(ctx, std::move(as_replayed))(fails), dependence},
          {quantify(ctx, Op::Forall, unknowns, fails), dependence}};
}

}  // namespace hone::detail
