// `solve_with_spacer`: it turns what Spacer tells into evidence about the clauses as they were given.

#include <algorithm>

#include "hone/core/diagnostics.h"
#include "hone/solver/backends/detail/theories.h"
#include "hone/solver/backends/detail/z3/spacer.h"
#include "hone/solver/backends/z3.h"

namespace hone::detail::z3 {
namespace {

using Application = HornSystem::Application;
using Clause = HornSystem::Clause;
using Step = HornSystem::Counterexample::Step;

/// On these Spacer gives up at best, and ends the process at worst.
void require_suitable(const Context& ctx, TheoryScanner& scanner, const Clause& clause) {
  std::vector<Term> terms{clause.constraint};
  for (const Application& premise : clause.body)
    terms.insert(terms.end(), premise.arguments.begin(), premise.arguments.end());
  if (clause.head) terms.insert(terms.end(), clause.head->arguments.begin(), clause.head->arguments.end());
  const auto refuse = [&](const std::string& what) { throw Unsupported(what + " in Spacer", clause.origin); };
  for (const Term term : subterms(ctx, terms)) {
    const Theories theories = scanner(term);
    if (has_any(theories, kFloats)) refuse("floats");
    if (has_any(theories, kQuantifiers)) refuse("a quantifier inside a clause");
    if (has_any(theories, kNonlinear)) refuse("non-linear arithmetic");
  }
}

/// Finds the clause and the values behind each fact, since Z3's proof speaks of rewritten clauses.
class StepFinder {
 public:
  StepFinder(Session& session, const HornSystem& system, std::span<const Fact> facts)
      : ctx_(session.ctx),
        system_(system),
        facts_(facts),
        backend_(make_z3(session)),
        solver_(backend_->make_solver()),
        by_head_(system.predicates.size() + 1) {
    for (std::uint32_t i = 0; i < system.clauses.size(); ++i) {
      const auto& head = system.clauses[i].head;
      by_head_[head ? head->predicate : system.predicates.size()].push_back(i);
    }
  }

  Step find(const Fact& fact) {
    for (const std::uint32_t clause : by_head_[fact.predicate.value_or(system_.predicates.size())]) {
      if (auto step = try_clause(clause, fact)) return *std::move(step);
    }
    throw Unsupported("a step in Spacer's derivation that fits no clause");
  }

 private:
  Term matches(const Application& application, const Fact& fact) {
    if (fact.predicate != application.predicate) return kFalse;
    std::vector<Term> equations;
    for (std::size_t i = 0; i < fact.arguments.size(); ++i) {
      const Term argument = application.arguments[i];
      equations.push_back(ctx_.eq(argument, ctx_.constant(ctx_.sort(argument), fact.arguments[i])));
    }
    return ctx_.all(equations);
  }

  std::optional<Step> try_clause(std::uint32_t index, const Fact& fact) {
    const Clause& clause = system_.clauses[index];
    std::vector<Term> needs{clause.constraint, clause.head ? matches(*clause.head, fact) : kTrue};
    // Z3 reorders premises, and merges equal ones.
    for (const Application& application : clause.body) {
      std::vector<Term> choices;
      for (const std::uint32_t premise : fact.premises)
        choices.push_back(matches(application, facts_[premise]));
      needs.push_back(ctx_.any(choices));
    }
    const Term formula = ctx_.all(needs);
    if (formula.is_false()) return std::nullopt;
    const Scope scope(*solver_);
    solver_->add(formula);
    if (solver_->check() != Answer::Sat) return std::nullopt;
    Evaluator model = model_of(ctx_, *solver_);
    Step step{index, {}, {}};
    for (const Term variable : clause.variables) step.values.push_back(model(variable));
    for (const Application& application : clause.body) {
      const auto chosen = std::ranges::find_if(fact.premises, [&](std::uint32_t premise) {
        return model.holds(matches(application, facts_[premise]));
      });
      if (chosen == fact.premises.end()) return std::nullopt;
      step.premises.push_back(*chosen);
    }
    return step;
  }

  Context& ctx_;
  const HornSystem& system_;
  std::span<const Fact> facts_;
  std::unique_ptr<Backend> backend_;
  std::unique_ptr<Solver> solver_;
  std::vector<std::vector<std::uint32_t>> by_head_;  // The queries come last.
};

}  // namespace
}  // namespace hone::detail::z3

namespace hone {

std::variant<HornSystem::Invariant, HornSystem::Counterexample> solve_with_spacer(Session& session,
                                                                                  const HornSystem& system) {
  namespace z3 = detail::z3;
  if (!system.constants.empty()) throw Unsupported("a result that SMT-LIB leaves open, in Spacer");
  detail::TheoryScanner scanner(session.ctx);
  for (const HornSystem::Clause& clause : system.clauses) {
    session.budget.poll();
    z3::require_suitable(session.ctx, scanner, clause);
  }
  const Stopwatch stopwatch(session.stats.seconds["spacer"]);
  z3::Library library(session.ctx, session.budget);
  z3::Spacer spacer(library, system);
  if (spacer.is_safe()) {
    HornSystem::Invariant invariant;
    for (const std::optional<Term>& definition : spacer.definitions())
      invariant.definitions.push_back(definition.value_or(kFalse));
    return invariant;
  }
  const std::vector<z3::Fact> facts = spacer.facts();
  z3::StepFinder finder(session, system, facts);
  HornSystem::Counterexample derivation;
  for (const z3::Fact& fact : facts) derivation.steps.push_back(finder.find(fact));
  return derivation;
}

}  // namespace hone
