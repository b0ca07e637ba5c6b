#pragma once

#include "hone/core/budget.h"
#include "hone/core/interpreter.h"
#include "hone/core/timed/network.h"

namespace hone::detail {

/// Why the zones are no proof that the network is safe, or nothing if they are one. Any input is safe to
/// pass.
Fault check_zones(const Context& ctx, const TimedNetwork& network, const TimedNetwork::Invariant& invariant,
                  const Budget& budget);

}  // namespace hone::detail
