#include "hone/analysis/arg/search_order.h"

#include <random>

namespace hone {

SearchOrder breadth_first() {
  return [](const WaitingNode& waiting) { return std::int64_t{waiting.depth}; };
}

SearchOrder depth_first() {
  return [](const WaitingNode& waiting) { return -std::int64_t{waiting.depth}; };
}

SearchOrder random_order(std::uint64_t seed) {
  return [random = std::mt19937_64(seed)](const WaitingNode& /*waiting*/) mutable {
    return static_cast<std::int64_t>(random());
  };
}

SearchOrder nearest_to_error(std::vector<std::uint32_t> distances) {
  return [distances = std::move(distances)](const WaitingNode& waiting) {
    return std::int64_t{distances.at(waiting.location)};
  };
}

SearchOrder shortest_counterexample_first(std::vector<std::uint32_t> distances) {
  return [distance = nearest_to_error(std::move(distances))](const WaitingNode& waiting) {
    return waiting.depth + distance(waiting);
  };
}

}  // namespace hone
