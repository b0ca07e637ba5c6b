#pragma once

#include "hone/core/horn_system.h"
#include "hone/solver/solver.h"

namespace hone::detail {

/// A solution with only those conjuncts of this one that the queries rest on. A smaller one is quicker to
/// lift and to certify.
HornSystem::Invariant trimmed(Backend& backend, const HornSystem& system,
                              const HornSystem::Invariant& solution);

}  // namespace hone::detail
