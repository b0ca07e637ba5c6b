#pragma once

#include "hone/core/timed/network.h"
#include "hone/formalisms/drawing/detail/picture.h"

namespace hone::detail {

/// A cluster for each process. With `zones`, each location tells how many of them lie there.
Picture draw(const Context& ctx, const TimedNetwork& network, const TimedNetwork::Invariant* zones);

}  // namespace hone::detail
