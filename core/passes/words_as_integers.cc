#include "hone/core/passes/words_as_integers.h"

#include <algorithm>

#include "hone/core/interpreter.h"
#include "hone/core/passes/detail/clause_rewriting.h"
#include "hone/core/passes/detail/word_values.h"

namespace hone {
namespace {

/// The reading that most comparisons take.
bool is_mostly_signed(const Context& ctx, const HornSystem& system) {
  std::vector<Term> constraints;
  for (const HornSystem::Clause& clause : system.clauses) constraints.push_back(clause.constraint);
  std::ptrdiff_t lead = 0;
  for (const Term term : subterms(ctx, constraints)) {
    const Op op = ctx.op(term);
    lead += op == Op::BvSle || op == Op::BvSlt ? 1 : op == Op::BvUle || op == Op::BvUlt ? -1 : 0;
  }
  return lead >= 0;
}

HornSystem::Clause over_integers(Context& ctx, HornSystem::Clause clause, bool is_signed) {
  detail::WordValues values(ctx, is_signed);
  for (const Term variable : clause.variables) values.declare(variable);
  const auto translate = [&](HornSystem::Application& application) {
    std::ranges::transform(application.arguments, application.arguments.begin(), std::ref(values));
  };
  std::ranges::for_each(clause.body, translate);
  if (clause.head) translate(*clause.head);
  const Term constraint = values(clause.constraint);
  clause.constraint = ctx.all({constraint, ctx.all(values.ranges())});
  clause.variables = values.variables();
  return clause;
}

HornSystem::Counterexample in_words(const Context& ctx, const HornSystem& system,
                                    HornSystem::Counterexample derivation) {
  for (auto& step : derivation.steps) {
    const std::vector<Term>& variables = system.clauses[step.clause].variables;
    step.values.resize(variables.size());
    for (std::size_t i = 0; i < variables.size(); ++i) {
      if (const Sort sort = ctx.sort(variables[i]); sort.is_bit_vector())
        step.values[i] = step.values[i].number().mod(Number::power_of_two(sort.width()));
    }
  }
  if (replay(ctx, system, derivation))
    throw Unsupported("a derivation over integers that guesses an operation on bits wrongly");
  return derivation;
}

}  // namespace

HornPass words_as_integers(Context& ctx, const HornSystem& system, const Budget& budget) {
  const bool is_signed = is_mostly_signed(ctx, system);
  HornSystem result{system.predicates, {}, {}};
  TermMap<Term> words;
  for (HornSystem::Predicate& predicate : result.predicates) {
    for (Term& parameter : predicate.parameters) {
      const Term word = std::exchange(parameter, detail::WordValues(ctx, is_signed).declare(parameter));
      if (word != parameter) words.emplace(parameter, word);
    }
  }
  for (const HornSystem::Clause& clause : system.clauses) {
    budget.poll();
    result.clauses.push_back(over_integers(ctx, clause, is_signed));
  }
  const auto lift_model = [&ctx, words, is_signed](HornSystem::Invariant model,
                                                   const Interpolate& /*interpolate*/) {
    for (Term& definition : model.definitions)
      definition = detail::over_words(ctx, definition, words, is_signed);
    return model;
  };
  const auto lift_derivation =
      [&ctx, old = std::make_shared<const HornSystem>(system)](const HornSystem::Counterexample& found) {
        return in_words(ctx, *old, found);
      };
  return HornPass{std::move(result), {lift_derivation, lift_model}}.then(
      [&](const HornSystem& plain) { return normalise(ctx, plain, budget); });
}

}  // namespace hone
