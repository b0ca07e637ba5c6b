#pragma once

#include "hone/core/passes/horn_passes.h"

namespace hone::detail {

/// Makes a symbol of each large constant that a variable is compared with, so that an engine cannot count up
/// to it. A model holds for the real sizes too. A derivation may be spurious, and is not lifted.
HornPass with_symbolic_sizes(Context& ctx, const HornSystem& system, const Budget& budget);

}  // namespace hone::detail
