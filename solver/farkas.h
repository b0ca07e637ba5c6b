#pragma once

#include <optional>
#include <span>
#include <vector>

#include "hone/core/budget.h"
#include "hone/core/linear.h"

namespace hone::detail {

/// Sequence interpolants that are single inequalities, from the linear conjuncts of the parts. By Farkas'
/// lemma, contradictory linear constraints have a weighted sum that reads `0 < 0`, and its partial sums
/// separate them.
std::optional<std::vector<Term>> farkas_interpolants(Context& ctx, std::span<const Term> parts,
                                                     const Budget& budget);

}  // namespace hone::detail
