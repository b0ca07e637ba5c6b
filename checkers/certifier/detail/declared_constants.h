#pragma once

#include "hone/checkers/certifier/detail/obligations.h"

namespace hone::detail {

/// For a derivation that the interpreter has replayed: that its steps are possible whatever values the
/// declared constants have. One of the two obligations is enough, and the first is the easier. Empty if it
/// reads none. Throws `Unsupported` if it reads one and has repetitions.
std::vector<Obligation> independence(Context& ctx, const HornSystem& system,
                                     const HornSystem::Counterexample& derivation, const Budget& budget);

}  // namespace hone::detail
