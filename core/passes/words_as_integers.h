#pragma once

#include "hone/core/passes/horn_passes.h"

namespace hone {

/// Replaces the bit-vectors in a result of `normalise` by integers in their ranges, which wrap around as they
/// do. A result that linear arithmetic cannot give may be any word, and the lift throws `Unsupported` on a
/// derivation that needs a wrong one. The pass throws it on floats, and on words in arrays or datatypes.
HornPass words_as_integers(Context& ctx, const HornSystem& system, const Budget& budget);

}  // namespace hone
