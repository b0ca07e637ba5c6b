#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "hone/core/passes/horn_passes.h"
#include "hone/core/specialise.h"

namespace hone::detail {

using Clause = HornSystem::Clause;
using Application = HornSystem::Application;
using Derivation = HornSystem::Counterexample;

/// How a step with a new clause is made of steps with old ones.
struct Recipe {
  std::uint32_t clause = 0;
  /// For each variable of the old clause, over those of the new one. A variable that is an argument in the
  /// body takes its value from the premise instead.
  std::vector<Term> values;
  /// For each application in the old body: a place in the new body, or more steps.
  std::vector<std::variant<std::uint32_t, Recipe>> premises;
  /// Of several recipes, the first for which this holds is followed.
  Term when = kTrue;
};

/// Collects the clauses of a pass, and lifts derivations from their recipes.
class ClauseRewriting {
 public:
  using InvariantLift = decltype(Lift<HornSystem, HornSystem>::invariant);

  ClauseRewriting(Context& ctx, const HornSystem& old, const Budget& budget);

  /// Kept alive by the lifts.
  std::shared_ptr<const HornSystem> old() const { return old_; }
  std::vector<HornSystem::Predicate>& predicates() { return result_.predicates; }
  /// The recipe of a clause that has the variables and the body of an old one.
  Recipe same_as(std::uint32_t old_clause) const;

  void keep(std::uint32_t old_clause);
  /// Normalises the clause, and leaves it out if it is plainly useless.
  void add(Clause clause, std::vector<Recipe> recipes);
  /// Adds an old clause without the arguments for which `kept` is false, and with one more constraint.
  void add_narrowed(std::uint32_t old_clause, const std::vector<std::vector<bool>>& kept, Term extra = kTrue);
  void narrow_predicates(const std::vector<std::vector<bool>>& kept);

  HornPass finish(InvariantLift invariant);

  struct Origin {
    std::vector<Term> variables;
    Specialised eliminated;
    std::vector<Recipe> recipes;
  };

 private:
  Context& ctx_;
  const Budget& budget_;
  std::shared_ptr<const HornSystem> old_;
  HornSystem result_;
  std::vector<Origin> origins_;
};

/// The constraint, and then the arguments of the head.
std::vector<Term> terms_of(const Clause& clause);

}  // namespace hone::detail
