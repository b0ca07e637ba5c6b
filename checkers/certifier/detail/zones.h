#pragma once

#include "hone/checkers/certifier/detail/obligations.h"
#include "hone/core/budget.h"
#include "hone/core/interpreter.h"
#include "hone/core/timed/network.h"

namespace hone::detail {

/// That the invariant's swaps are symmetries. Throws `MalformedInvariant` if one does not fit the network.
std::vector<Obligation> symmetry_obligations(Context& ctx, const TimedNetwork& network,
                                             const TimedNetwork::Invariant& invariant, const Budget& budget);

/// Given that they are: why the zones are no proof that the network is safe, or nothing if they are one. Any
/// zones are safe to pass.
Fault check_zones(const Context& ctx, const TimedNetwork& network, const TimedNetwork::Invariant& invariant,
                  const Budget& budget);

}  // namespace hone::detail
