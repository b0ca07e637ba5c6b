#pragma once

#include <optional>
#include <span>
#include <vector>

#include "hone/core/linear.h"
#include "hone/solver/solver.h"

namespace hone::detail {

/// Interpolants from Farkas' lemma: contradictory linear constraints have a weighted sum that reads
/// `0 < 0`, and its partial sums separate them. The weights come from a linear program.
class Farkas {
 public:
  /// `solver` is empty; `multipliers` is a pool of real variables that grows as needed.
  Farkas(Context& ctx, Solver& solver, std::vector<Term>& multipliers)
      : ctx_(ctx), solver_(solver), multipliers_(multipliers) {}

  /// Sequence interpolants that are single inequalities, from the linear conjuncts of the parts.
  std::optional<std::vector<Term>> interpolate(std::span<const Term> parts);

 private:
  std::optional<std::vector<Number>> weights(std::span<const LinearConstraint> constraints);

  Context& ctx_;
  Solver& solver_;
  std::vector<Term>& multipliers_;
};

}  // namespace hone::detail
