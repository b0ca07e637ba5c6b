#pragma once

#include "hone/analysis/liveness/linear_round.h"
#include "hone/solver/solver.h"

namespace hone::detail {

struct LinearRank {
  std::vector<Number> factors;  ///< One for each quantity.
  Number constant;
};

/// Lexicographic ranks, in the sense of `Ranking`, that fall in each of the rounds. Each part of that order
/// is one linear function, or up to `most_phases` of which each starts to fall once the one before it is
/// negative. It prefers few and small factors.
std::optional<std::vector<LinearRank>> find_ranks(Backend& backend, std::span<const LinearRound> rounds,
                                                  std::size_t most_phases);

}  // namespace hone::detail
