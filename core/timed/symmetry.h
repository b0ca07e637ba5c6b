#pragma once

#include "hone/core/budget.h"
#include "hone/core/timed/network.h"

namespace hone::detail {

/// Whether the swap pairs parts of the same kind and range, and each synchronisation with one. Any swap is
/// safe to pass.
bool fits_network(const TimedNetwork& network, const TimedNetwork::Swap& swap);

/// For a swap that fits: a formula that is unsatisfiable only if the swap takes steps to steps, and bad
/// states to bad ones. The start need not be symmetric. Throws `Unsupported` on a `while` loop.
Term asymmetry(Context& ctx, const TimedNetwork& network, const TimedNetwork::Swap& swap,
               const Budget& budget);

}  // namespace hone::detail
