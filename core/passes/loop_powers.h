#pragma once

#include "hone/core/passes/horn_passes.h"

namespace hone {

/// For a result of `normalise`. The loops of each predicate become a relation between its arguments before
/// and after, which is closed under composition. A derivation of height n then covers 2^n rounds, and PDR's
/// lemmas about that relation are a transition power abstraction (Blicha and others, TACAS 2022). The lift
/// throws `Unsupported` on a derivation of over a million rounds.
HornPass loop_powers(Context& ctx, const HornSystem& system, const Budget& budget);

}  // namespace hone
