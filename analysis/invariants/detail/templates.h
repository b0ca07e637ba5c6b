#pragma once

#include <vector>

#include "hone/analysis/invariants/guessing.h"
#include "hone/core/horn_system.h"
#include "hone/core/linear.h"

namespace hone::detail {

/// The shapes of fact that are worth guessing about a predicate. All terms are over its parameters.
struct Templates {
  /// Factors for some of the `numbers`, by their places.
  using Sum = std::vector<std::pair<std::size_t, Number>>;

  std::vector<Term> numbers;       ///< Of one sort, for equations and congruences.
  std::vector<Term> others;        ///< May keep one value. Formulas are among them.
  std::vector<Sum> sums;           ///< To be bounded from above.
  std::vector<Number> thresholds;  ///< The bounds to try, ascending.
  std::vector<Term> splitters;     ///< Formulas that tell cases apart, the most promising first.
};

/// For each predicate of a normalised system, from its parameters and from the atoms and constants of the
/// clauses. With `Cases` there are splitters, and fewer bounds to make up for them.
std::vector<Templates> templates_of(Context& ctx, const HornSystem& system, Guessing kind);

}  // namespace hone::detail
