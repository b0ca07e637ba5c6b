#include "hone/analysis/domains/explicit_predicate.h"

#include <algorithm>
#include <map>

namespace hone {

ExplicitPredicateDomain::ExplicitPredicateDomain(Context& ctx, ExplicitDomain values,
                                                 PredicateDomain predicates, const Policy& policy)
    : Product(ctx, Joint(ctx), std::move(values), std::move(predicates)),
      ctx_(&ctx),
      when_(policy.when),
      control_(policy.control_variables) {
  for (const Term atom : policy.model_atoms) {
    for (const Feature& feature : features(atom)) in_model_.insert(feature);
  }
}

std::vector<ExplicitPredicateDomain::Feature> ExplicitPredicateDomain::features(Term atom) const {
  const auto operands = ctx_->arguments(atom);
  std::vector<Feature> found;
  for (const Term variable : variables_of(*ctx_, atom)) {
    const bool compared = when_ == AutoExplicit::NewOperands && operands.size() == 2;
    found.emplace_back(variable, compared ? operands[operands[1] == variable ? 0 : 1] : atom);
  }
  return found;
}

std::vector<Term> ExplicitPredicateDomain::overworked(const SortedTerms& predicates) const {
  constexpr std::size_t patience = 3;
  if (when_ == AutoExplicit::Static) return {};
  std::map<Term, std::set<Term>> novelties;
  for (const Term atom : atoms(*ctx_, ctx_->all(std::vector(predicates.begin(), predicates.end())))) {
    for (const Feature& feature : features(atom)) {
      std::set<Term>& seen = novelties[feature.first];
      if (!in_model_.contains(feature)) seen.insert(feature.second);
    }
  }
  std::vector<Term> found;
  for (const auto& [variable, seen] : novelties) {
    if (seen.size() >= patience || ctx_->sort(variable).is_bool()) found.push_back(variable);
  }
  return found;
}

ExplicitPredicateDomain::Prec ExplicitPredicateDomain::refine(const Prec& precision, const Hint& hint) {
  auto [tracked, predicates] = precision;
  const SortedTerms before = tracked;
  predicates = component<1>().refine(std::move(predicates), hint);
  for (const Term variable : hint.variables) {
    if (control_.contains(variable) || hint.formula.is_true()) tracked.insert(variable);
  }
  for (const Term variable : overworked(predicates)) tracked.insert(variable);
  // Predicates that the move makes redundant go. If the values turn out unknown, they are learnt again.
  predicates.erase_if([&, &now = tracked](Term predicate) {
    const std::vector<Term> variables = variables_of(*ctx_, predicate);
    const auto all_in = [&](const SortedTerms& set) { return std::ranges::includes(set, variables); };
    return all_in(now) && !all_in(before);
  });
  return {std::move(tracked), std::move(predicates)};
}

}  // namespace hone
