#pragma once

#include <optional>
#include <span>
#include <vector>

#include "hone/solver/solver.h"

namespace hone::detail {

/// Sequence interpolants by property-directed reachability along the one path.
///
/// Each cut has a growing set of lemmas, which its prefix implies. To exclude a cube at a cut, we ask
/// whether the part before it can reach the cube from the previous cut's lemmas. If so, the model is
/// projected to a cube at the previous cut, which is excluded first. If not, the reason is generalised
/// to a lemma. Excluding `true` after the last part finishes the job.
std::optional<std::vector<Term>> interpolate_backward(Backend& backend, std::span<const Term> parts,
                                                      std::span<const std::vector<Term>> shared);

}  // namespace hone::detail
