#pragma once

#include <vector>

#include "hone/core/passes/horn_passes.h"

namespace hone::detail {

/// Completes a model of what `inline_predicates` made of `system` by definitions for the `inlined`
/// predicates. Where `interpolate` fails, a definition has a quantifier.
HornSystem::Invariant define_inlined(Context& ctx, const HornSystem& system, const std::vector<bool>& inlined,
                                     HornSystem::Invariant model, const Interpolate& interpolate,
                                     const Budget& budget);

}  // namespace hone::detail
