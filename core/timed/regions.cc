#include "hone/core/timed/regions.h"

#include <set>

#include "hone/core/timed/replay.h"

namespace hone::detail {

std::vector<Number> region_of(const TimedNetwork& network, const Valuation& state, std::int32_t greatest) {
  std::set<Number> fractions{0};
  for (const Term clock : network.clocks) {
    if (const Number& value = state.at(clock).number(); value <= greatest)
      fractions.insert(value - value.floor());
  }
  std::vector<Number> region = discrete_part(network, state);
  for (const Term clock : network.clocks) {
    const Number& value = state.at(clock).number();
    region.push_back(value > greatest ? Number(-1) : value.floor());
    if (value <= greatest)
      region.emplace_back(std::distance(fractions.begin(), fractions.find(value - value.floor())));
  }
  return region;
}

}  // namespace hone::detail
