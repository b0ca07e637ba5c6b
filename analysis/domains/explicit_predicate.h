#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "hone/analysis/domains/explicit.h"
#include "hone/analysis/domains/predicate.h"
#include "hone/analysis/domains/product.h"

namespace hone {

/// When a variable moves from predicates to explicit values. New predicates about a variable, one after
/// another, suggest that refinement is counting through its values.
enum class AutoExplicit : std::uint8_t {
  Static,       ///< Never: only the control variables are explicit.
  NewAtoms,     ///< Once it is in several atoms that the model does not contain. Booleans move at once.
  NewOperands,  ///< Once it is compared with several terms that the model never compares it with.
};

/// Explicit values for some variables and predicates for the rest, each strengthening the other.
class ExplicitPredicateDomain : public Product<Joint, ExplicitDomain, PredicateDomain> {
 public:
  struct Policy {
    AutoExplicit when = AutoExplicit::Static;
    std::vector<Term> control_variables = {};
    std::vector<Term> model_atoms = {};  ///< Simplified.
  };

  ExplicitPredicateDomain(Context& ctx, ExplicitDomain values, PredicateDomain predicates,
                          const Policy& policy);

  Prec refine(const Prec& precision, const Hint& hint);

 private:
  /// What the policy counts: for each variable of an atom, the atom itself or its other operand.
  using Feature = std::pair<Term, Term>;
  std::vector<Feature> features(Term atom) const;
  std::vector<Term> overworked(const SortedTerms& predicates) const;

  Context* ctx_;
  AutoExplicit when_;
  SortedTerms control_;
  std::set<Feature> in_model_;
};

}  // namespace hone
