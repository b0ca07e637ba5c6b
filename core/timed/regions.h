#pragma once

#include "hone/core/evaluator.h"
#include "hone/core/timed/network.h"

namespace hone::detail {

/// Equal for two states that no constraint with constants up to `greatest` can ever tell apart.
std::vector<Number> region_of(const TimedNetwork& network, const Valuation& state, std::int32_t greatest);

}  // namespace hone::detail
