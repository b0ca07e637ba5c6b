#include "hone/analysis/engines/detail/rules.h"

#include "hone/core/applications.h"

namespace hone::detail {

Rules::Rules(Context& ctx, const HornSystem& normalised)
    : system_{normalised.predicates, {}, {}}, deriving_(normalised.predicates.size() + 1) {
  for (const HornSystem::Clause& original : normalised.clauses) {
    Rule rule{original.head ? original.head->predicate : query(), {}, Relation(), kTrue};
    std::map<PredicateId, std::size_t> seen;
    TermMap<Term> shared;
    for (const auto& [predicate, arguments] : original.body) {
      rule.body.push_back(place_of(ctx, predicate, seen[predicate]++));
      for (std::size_t i = 0; i < arguments.size(); ++i)
        shared.emplace(arguments[i], occurrences_[rule.body.back()].variables[i]);
    }
    const HornSystem::Clause& clause = system_.clauses.emplace_back(renamed(ctx, original, shared));
    std::vector<Term> locals;
    for (std::size_t i = 0; i < clause.variables.size(); ++i) {
      if (!shared.contains(original.variables[i])) locals.push_back(clause.variables[i]);
    }
    const HornSystem::Application head = clause.head.value_or(HornSystem::Application());
    std::vector<Update> updates;
    for (std::size_t i = 0; i < head.arguments.size(); ++i)
      updates.push_back({parameters(rule.head)[i], head.arguments[i]});
    rule.relation = Relation(clause.constraint, std::move(updates), std::move(locals));
    rule.formula = ctx.all({clause.constraint, equated(ctx, parameters(rule.head), head)});
    deriving_[rule.head].push_back(size());
    rules_.push_back(std::move(rule));
  }
}

std::span<const Term> Rules::parameters(PredicateId predicate) const {
  return predicate == query() ? std::span<const Term>() : system_.predicates[predicate].parameters;
}

std::uint32_t Rules::place_of(Context& ctx, PredicateId predicate, std::size_t nth) {
  const auto [place, added] = places_.try_emplace({predicate, nth}, occurrences_.size());
  if (!added) return place->second;
  std::vector<Term> variables;
  TermMap<Term> there;

  for (const Term parameter : parameters(predicate)) {
    variables.push_back(ctx.variable(ctx.name(parameter), ctx.sort(parameter)));
    there.emplace(parameter, variables.back());
  }
  occurrences_.push_back({predicate, std::move(variables), {ctx, std::move(there)}});
  return place->second;
}

}  // namespace hone::detail
