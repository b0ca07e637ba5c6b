#pragma once

#include "hone/core/passes/horn_passes.h"

namespace hone {

/// What stands for a value of a recursive datatype.
enum class Measures : std::uint8_t {
  Off,    ///< The value itself.
  Size,   ///< Its constructor, size and sum.
  Depth,  ///< Those and its depth.
};

/// Replaces records and enumerations by their parts, also in arrays; see `FlatSorts`. It takes any system,
/// and comes before `normalise`. With measures the result derives more, and no derivation can be lifted.
/// Without, a lift throws `Unsupported` on the rare derivation that holds only of the parts.
HornPass split_datatypes(Context& ctx, const HornSystem& system, Measures measures, const Budget& budget);

}  // namespace hone
