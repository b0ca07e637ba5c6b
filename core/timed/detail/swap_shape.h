#pragma once

#include <set>

#include "hone/core/timed/network.h"

namespace hone::detail {

/// Pairs of edges that a swap lets run in the other order, within some synchronisation.
using ReorderedMoves = std::set<std::pair<TimedNetwork::Move, TimedNetwork::Move>>;

/// Nothing if some synchronisation has no counterpart. The rest of the swap must fit.
std::optional<ReorderedMoves> reordered_moves(const TimedNetwork& network, const TimedNetwork::Swap& swap);

}  // namespace hone::detail
