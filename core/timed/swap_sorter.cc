#include "hone/core/timed/swap_sorter.h"

#include <algorithm>

namespace hone::detail {

SwapSorter::SwapSorter(std::span<const TimedNetwork::Swap> swaps) : swaps_(swaps) {
  for (const TimedNetwork::Swap& swap : swaps) {
    std::vector<Change>& changes = changes_.emplace_back();
    for (std::uint32_t place = 0; place < swap.places.size(); ++place) {
      const bool is_holder = std::ranges::binary_search(swap.holders, place);
      if (is_holder || swap.places[place] != place) changes.push_back({place, swap.places[place], is_holder});
    }
  }
}

std::int32_t SwapSorter::value_after(std::size_t swap, Change change,
                                     std::span<const std::int32_t> state) const {
  const TimedNetwork::Swap& own = swaps_[swap];
  const std::int32_t value = state[change.from];
  if (!change.is_holder || (value != own.first && value != own.second)) return value;
  return value == own.first ? own.second : own.first;
}

bool SwapSorter::lowers(std::size_t swap, std::span<const std::int32_t> state,
                        std::span<const std::int32_t> ages) const {
  for (const Change change : changes_[swap]) {
    if (const std::int32_t after = value_after(swap, change, state); after != state[change.place])
      return after < state[change.place];
  }
  for (std::size_t clock = 0; clock < ages.size(); ++clock) {
    if (const std::int32_t after = ages[swaps_[swap].clocks[clock]]; after != ages[clock])
      return after < ages[clock];
  }
  return false;
}

void SwapSorter::apply(std::size_t swap, std::span<std::int32_t> state, std::span<std::int32_t> ages) const {
  for (const Change change : changes_[swap]) {
    if (change.from < change.place) continue;
    const std::int32_t other = value_after(swap, {change.from, change.place, change.is_holder}, state);
    state[change.place] = value_after(swap, change, state);
    state[change.from] = other;
  }
  for (std::size_t clock = 0; clock < ages.size(); ++clock) {
    if (const std::size_t other = swaps_[swap].clocks[clock]; other > clock)
      std::swap(ages[clock], ages[other]);
  }
}

std::span<const std::uint32_t> SwapSorter::sort(std::span<std::int32_t> state, std::span<std::int32_t> ages) {
  // Neighbours in a row need no more rounds than this. Any other swaps are sound too, if left half sorted.
  const std::size_t most_rounds = (2 * swaps_.size()) + 1;
  applied_.clear();
  for (std::size_t round = 0, known = 1; round < most_rounds && known != applied_.size(); ++round) {
    known = applied_.size();
    for (std::uint32_t swap = 0; swap < swaps_.size(); ++swap) {
      if (!lowers(swap, state, ages)) continue;
      apply(swap, state, ages);
      applied_.push_back(swap);
    }
  }
  return applied_;
}

}  // namespace hone::detail
