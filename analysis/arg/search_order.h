#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "hone/analysis/observer.h"

namespace hone {

struct WaitingNode {
  NodeId node;
  LocationId location;
  std::uint32_t depth;
};

/// The priority of a node as it joins the waitlist. Lower goes first; ties go in order of arrival.
using SearchOrder = std::function<std::int64_t(const WaitingNode&)>;

SearchOrder breadth_first();
SearchOrder depth_first();
/// The same seed gives the same order on every platform.
SearchOrder random_order(std::uint64_t seed);
/// Nearest to the error first. `distances` are by location, as from `distances_to_error`.
SearchOrder nearest_to_error(std::vector<std::uint32_t> distances);
/// By depth plus distance, the length of the shortest counterexample that a node could lie on.
SearchOrder shortest_counterexample_first(std::vector<std::uint32_t> distances);

}  // namespace hone
