#pragma once

#include "hone/analysis/liveness/quantities.h"

namespace hone::detail {

/// Linear constraints that hold of a round, in which any other term is an unknown.
struct LinearRound {
  /// What it takes from the one execution that is known. The more it takes, the less a rank for it says about
  /// others.
  struct Detail {
    bool signs = false;    ///< Of the quantities before the round.
    bool changes = false;  ///< By how much each quantity changes. Of bit-vectors it knows that always.
    bool limits = false;   ///< The path's bounds with huge constants, which mostly stem from the types of C.
    bool values = false;   ///< Of the quantities before the round.
  };

  LinearRound(Context& ctx, const Round& round, std::span<const Quantity> quantities, Detail detail);

  std::vector<LinearConstraint> facts;
  std::vector<Term> before;  ///< An unknown for each quantity.
  std::vector<Term> after;
};

}  // namespace hone::detail
