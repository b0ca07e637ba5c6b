#include "hone/core/applications.h"

#include "hone/core/walk.h"

namespace hone {

Term applied(Context& ctx, const HornSystem& system, const HornSystem::Application& application,
             Term formula) {
  if (ctx.is_constant(formula)) return formula;
  TermMap<Term> arguments;
  for (std::size_t i = 0; i < application.arguments.size(); ++i)
    arguments.emplace(system.predicates[application.predicate].parameters[i], application.arguments[i]);
  return Substitution(ctx, std::move(arguments))(formula);
}

Term equated(Context& ctx, std::span<const Term> variables, const HornSystem::Application& application) {
  std::vector<Term> equations;
  for (std::size_t i = 0; i < variables.size(); ++i)
    equations.push_back(ctx.eq(variables[i], application.arguments[i]));
  return ctx.all(equations);
}

HornSystem::Clause renamed(Context& ctx, const HornSystem::Clause& clause, TermMap<Term> fixed) {
  for (const Term variable : clause.variables) {
    if (!fixed.contains(variable))
      fixed.emplace(variable, ctx.variable(ctx.name(variable), ctx.sort(variable)));
  }
  Substitution rename(ctx, std::move(fixed));
  const auto rename_all = [&](std::vector<Term>& terms) {
    std::ranges::transform(terms, terms.begin(), std::ref(rename));
  };
  HornSystem::Clause copy = clause;
  rename_all(copy.variables);
  for (HornSystem::Application& application : copy.body) rename_all(application.arguments);
  if (copy.head) rename_all(copy.head->arguments);
  copy.constraint = rename(copy.constraint);
  return copy;
}

std::vector<Term> all_terms(const Context& ctx, const HornSystem& system) {
  std::vector<Term> roots;
  const auto add = [&](std::span<const Term> terms) {
    roots.insert(roots.end(), terms.begin(), terms.end());
  };
  for (const HornSystem::Predicate& predicate : system.predicates) add(predicate.parameters);
  for (const HornSystem::Clause& clause : system.clauses) {
    add(clause.variables);
    roots.push_back(clause.constraint);
    for (const HornSystem::Application& premise : clause.body) add(premise.arguments);
    if (clause.head) add(clause.head->arguments);
  }
  return subterms(ctx, roots);
}

}  // namespace hone
