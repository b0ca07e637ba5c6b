#pragma once

#include "hone/core/context.h"

namespace hone::detail {

/// A formula that is satisfiable if `formula` is, and in which a claim about all indices of an array has
/// become one about the indices that are read or written. Solvers often fail to find these instances
/// themselves. It is `formula` itself if that has no such claim.
Term instantiated(Context& ctx, Term formula);

}  // namespace hone::detail
