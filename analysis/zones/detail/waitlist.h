#pragma once

#include <deque>

#include "hone/analysis/zones/zone_engine.h"

namespace hone::detail {

/// The nodes to expand, in one of the orders of `ZoneOptions`.
class Waitlist {
 public:
  Waitlist(const TimedNetwork& network, ZoneOptions::Order order);

  /// `overtakes` says that the node subsumes an expanded one.
  void push(std::uint32_t node, std::span<const std::int32_t> state, bool overtakes);
  std::uint32_t pop();
  bool empty() const { return size_ == 0; }

 private:
  ZoneOptions::Order order_;
  std::vector<std::vector<std::uint32_t>> ranks_;  // By process and location.
  std::vector<std::deque<std::uint32_t>> queues_;  // By the sum of ranks.
  std::size_t first_ = 0;                          // Those before it are empty.
  std::size_t size_ = 0;
};

}  // namespace hone::detail
