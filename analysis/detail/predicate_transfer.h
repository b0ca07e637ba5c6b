#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "hone/analysis/domains/sorted_terms.h"
#include "hone/core/relation.h"
#include "hone/core/simplifier.h"
#include "hone/solver/solver.h"

namespace hone::detail {

/// The abstract successors of one action. Results are kept, so that a finer precision costs only its new
/// predicates.
class PredicateTransfer {
 public:
  using Cube = std::vector<Term>;

  PredicateTransfer(Backend& backend, Relation action);

  /// The predicates and negations that hold after the action; nothing if it cannot be taken.
  std::optional<Cube> implied_literals(const Cube& premises, const SortedTerms& predicates);
  /// Every combination of the predicates that can hold after the action.
  std::vector<Cube> possible_cubes(const Cube& premises, const SortedTerms& predicates);

 private:
  struct Known {
    bool checked = false;
    bool blocked = false;
    TermMap<Term> implied;  ///< By predicate: it, its negation, or `true` for neither.
  };

  Solver& solver();
  /// What must hold before the action for a literal to hold after it.
  Term before(Term literal);
  /// A variable to stand for the predicate, so that a model gives a value even to a quantified one.
  Term indicator(Term predicate);
  std::optional<Term> obvious_literal(Term predicate, const TermSet& premises);
  void decide(const Cube& premises, const std::vector<Term>& predicates, Known& known);
  void drop_refuted(std::vector<Term>& candidates);

  Backend& backend_;
  Context& ctx_;
  Relation action_;
  Substitution after_;
  Simplifier simplify_;
  std::unique_ptr<Solver> solver_;
  absl::flat_hash_map<Cube, Known> known_;
  TermMap<Term> indicators_;
};

}  // namespace hone::detail
