#pragma once

#include "hone/core/timed/network.h"

namespace hone::detail::tchecker {

/// The format has no scalar sets, but generated models number what belongs together: `P2`, `x2`, `go2`. This
/// takes the numbers in all names for the members of one set.
void mark_members(const Context& ctx, TimedNetwork& network);

}  // namespace hone::detail::tchecker
