#pragma once

#include "hone/core/budget.h"
#include "hone/core/interpreter.h"
#include "hone/core/timed/network.h"

namespace hone::detail {

/// For a liveness query, and zones that are known to hold every reachable state: checks the watched ones.
Fault check_ranking(const Context& ctx, const TimedNetwork& network, const TimedNetwork::Invariant& invariant,
                    const Budget& budget);

}  // namespace hone::detail
