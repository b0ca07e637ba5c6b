#pragma once

#include <span>
#include <vector>

#include "hone/core/timed/network.h"

namespace hone::detail {

/// Brings a state close to the least one that swaps can make of it, so that symmetric states meet. The swaps
/// must fit the network, and outlive this.
class SwapSorter {
 public:
  explicit SwapSorter(std::span<const TimedNetwork::Swap> swaps);

  /// Applies each swap in turn that makes the state, followed by the ages, lexicographically smaller, until
  /// none does. The age of a clock x counts the clocks y for which the zone bounds x - y less tightly than y
  /// - x. Returns the swaps in the order in which they were applied, until the next call.
  std::span<const std::uint32_t> sort(std::span<std::int32_t> state, std::span<std::int32_t> ages);

 private:
  /// A place that a swap can change.
  struct Change {
    std::uint32_t place;
    std::uint32_t from;
    bool is_holder;
  };

  std::int32_t value_after(std::size_t swap, Change change, std::span<const std::int32_t> state) const;
  bool lowers(std::size_t swap, std::span<const std::int32_t> state,
              std::span<const std::int32_t> ages) const;
  void apply(std::size_t swap, std::span<std::int32_t> state, std::span<std::int32_t> ages) const;

  std::span<const TimedNetwork::Swap> swaps_;
  std::vector<std::vector<Change>> changes_;
  std::vector<std::uint32_t> applied_;
};

}  // namespace hone::detail
