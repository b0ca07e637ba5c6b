#include "hone/core/passes/detail/clause_rewriting.h"

#include <algorithm>

namespace hone::detail {
namespace {

class DerivationLift {
 public:
  DerivationLift(const Context& ctx, const HornSystem& old) : ctx_(ctx), old_(old) {}

  void add(const ClauseRewriting::Origin& origin, const Derivation::Step& step) {
    Valuation values;
    for (std::size_t i = 0; i < origin.variables.size(); ++i) values[origin.variables[i]] = step.values.at(i);
    origin.eliminated.restore(ctx_, values);
    Evaluator evaluate = Evaluator::with_zeros(ctx_, values);
    const auto applies = [&](const Recipe& recipe) { return evaluate.holds(recipe.when); };
    const auto recipe = std::ranges::find_if(origin.recipes, applies);
    places_.push_back(
        follow(recipe == origin.recipes.end() ? origin.recipes.back() : *recipe, step, evaluate));
  }

  Derivation finish() { return std::move(result_); }

 private:
  std::uint32_t follow(const Recipe& recipe, const Derivation::Step& step, Evaluator& evaluate) {
    const Clause& clause = old_.clauses[recipe.clause];
    Derivation::Step made{recipe.clause, {}, {}};
    Valuation values;
    for (std::size_t i = 0; i < recipe.premises.size(); ++i) {
      const auto* inner = std::get_if<Recipe>(&recipe.premises[i]);
      made.premises.push_back(
          inner != nullptr ? follow(*inner, step, evaluate)
                           : places_.at(step.premises.at(std::get<std::uint32_t>(recipe.premises[i]))));
      const std::vector<Term>& arguments = clause.body[i].arguments;
      for (std::size_t a = 0; a < arguments.size(); ++a)
        values[arguments[a]] = facts_[made.premises[i]].at(a);
    }
    for (std::size_t i = 0; i < clause.variables.size(); ++i) {
      if (!values.contains(clause.variables[i]))
        values.emplace(clause.variables[i], evaluate(recipe.values[i]));
      made.values.push_back(values.at(clause.variables[i]));
    }
    std::vector<Value>& fact = facts_.emplace_back();
    if (clause.head) {
      Evaluator inside = Evaluator::with_zeros(ctx_, values);
      for (const Term argument : clause.head->arguments) fact.push_back(inside(argument));
    }
    result_.steps.push_back(std::move(made));
    return static_cast<std::uint32_t>(result_.steps.size() - 1);
  }

  const Context& ctx_;
  const HornSystem& old_;
  Derivation result_;
  std::vector<std::vector<Value>> facts_;
  std::vector<std::uint32_t> places_;  // For each new step, the old one that derives its head.
};

void narrow(std::vector<Term>& terms, const std::vector<bool>& kept) {
  std::vector<Term> result;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (kept[i]) result.push_back(terms[i]);
  }
  terms = std::move(result);
}

/// Returns the variables that the body now has as arguments.
TermSet give_body_own_variables(Context& ctx, Clause& clause) {
  TermSet in_body;
  std::vector<Term> constraints{clause.constraint};
  for (Application& application : clause.body) {
    for (Term& argument : application.arguments) {
      if (ctx.is_variable(argument) && in_body.insert(argument).second) continue;
      const Term own = ctx.variable("argument", ctx.sort(argument));
      constraints.push_back(ctx.eq(own, argument));
      argument = own;
      clause.variables.push_back(own);
      in_body.insert(own);
    }
  }
  clause.constraint = ctx.all(constraints);
  return in_body;
}

}  // namespace

ClauseRewriting::ClauseRewriting(Context& ctx, const HornSystem& old, const Budget& budget)
    : ctx_(ctx),
      budget_(budget),
      old_(std::make_shared<const HornSystem>(old)),
      result_{old.predicates, {}, {}} {}

Recipe ClauseRewriting::same_as(std::uint32_t old_clause) const {
  const Clause& clause = old_->clauses[old_clause];
  Recipe recipe{old_clause, clause.variables, {}};
  for (std::uint32_t i = 0; i < clause.body.size(); ++i) recipe.premises.emplace_back(i);
  return recipe;
}

void ClauseRewriting::keep(std::uint32_t old_clause) {
  result_.clauses.push_back(old_->clauses[old_clause]);
  origins_.push_back({result_.clauses.back().variables, {Relation(), {}}, {same_as(old_clause)}});
}

void ClauseRewriting::add(Clause clause, std::vector<Recipe> recipes) {
  budget_.poll();
  const TermSet in_body = give_body_own_variables(ctx_, clause);
  std::vector<Term> locals = clause.variables;
  std::erase_if(locals, [&](Term variable) { return in_body.contains(variable); });
  std::vector<Term> terms = terms_of(clause);
  std::vector<Update> definitions = eliminate_defined(ctx_, terms, locals);
  if (terms[0].is_false()) return;
  clause.constraint = terms[0];
  if (clause.head) clause.head->arguments.assign(terms.begin() + 1, terms.end());
  const auto is_head = [&](const Application& premise) {
    return clause.head && premise.predicate == clause.head->predicate &&
           premise.arguments == clause.head->arguments;
  };
  if (std::ranges::any_of(clause.body, is_head)) return;
  const std::vector<Term> used = variables_of(ctx_, terms);
  std::erase_if(clause.variables, [&](Term variable) {
    return !in_body.contains(variable) && !std::ranges::binary_search(used, variable);
  });
  origins_.push_back({clause.variables, {Relation(), std::move(definitions)}, std::move(recipes)});
  result_.clauses.push_back(std::move(clause));
}

void ClauseRewriting::add_narrowed(std::uint32_t old_clause, const std::vector<std::vector<bool>>& kept,
                                   Term extra) {
  Clause clause = old_->clauses[old_clause];
  bool changed = !extra.is_true();
  const auto narrow_application = [&](Application& application) {
    changed = changed || std::ranges::count(kept[application.predicate], false) > 0;
    narrow(application.arguments, kept[application.predicate]);
  };
  std::ranges::for_each(clause.body, narrow_application);
  if (clause.head) narrow_application(*clause.head);
  clause.constraint = ctx_.all({extra, clause.constraint});
  if (changed) {
    add(std::move(clause), {same_as(old_clause)});
  } else {
    keep(old_clause);
  }
}

void ClauseRewriting::narrow_predicates(const std::vector<std::vector<bool>>& kept) {
  for (std::size_t id = 0; id < kept.size(); ++id) narrow(result_.predicates[id].parameters, kept[id]);
}

HornPass ClauseRewriting::finish(InvariantLift invariant) {
  const auto origins = std::make_shared<const std::vector<Origin>>(std::move(origins_));
  return {std::move(result_),
          {[&ctx = ctx_, &budget = budget_, old = old_, origins](const Derivation& derivation) {
             if (!derivation.repetitions.empty()) throw std::invalid_argument("repetitions cannot be lifted");
             DerivationLift lift(ctx, *old);
             for (const Derivation::Step& step : derivation.steps) {
               budget.poll();
               lift.add(origins->at(step.clause), step);
             }
             return lift.finish();
           },
           std::move(invariant)}};
}

std::vector<Term> terms_of(const Clause& clause) {
  std::vector<Term> terms{clause.constraint};
  if (clause.head) terms.insert(terms.end(), clause.head->arguments.begin(), clause.head->arguments.end());
  return terms;
}

}  // namespace hone::detail
