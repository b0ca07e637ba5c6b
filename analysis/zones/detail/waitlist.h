#pragma once

#include <deque>
#include <map>

#include "hone/analysis/zones/zone_engine.h"

namespace hone::detail {

/// The nodes to expand, in one of the orders of `ZoneOptions`.
class Waitlist {
 public:
  Waitlist(const TimedNetwork& network, ZoneOptions::Order order);

  /// A child of the node that came last. `overtakes` says that it subsumes an expanded one.
  void push(std::uint32_t node, std::span<const std::int32_t> state, bool overtakes);
  /// The next one for which `is_open` holds.
  std::optional<std::uint32_t> pop(absl::FunctionRef<bool(std::uint32_t)> is_open);

 private:
  struct Item {
    std::uint32_t node;
    std::uint32_t depth;
  };

  /// The least key first.
  class Queue {
   public:
    void push(std::size_t key, Item item, bool in_front);
    std::optional<Item> pop();

   private:
    std::map<std::size_t, std::deque<Item>> buckets_;
  };

  ZoneOptions::Order order_;
  std::vector<std::vector<std::uint32_t>> ranks_;  // By process and location.
  Queue preferred_;
  Queue by_depth_;
  std::uint32_t depth_ = 0;
  std::size_t turn_ = 0;
};

}  // namespace hone::detail
