#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace hone::covering::detail {

/// Sorts by an integer key, and keeps the order of equals, which `std::sort` would leave to the platform.
/// Clang rejects the `std::stable_sort` of libstdc++ 12 for a deprecated call inside it.
template <class Item, class Key>
void sort_by(std::vector<Item>& items, Key key_of) {
  std::vector<std::pair<std::int64_t, std::size_t>> order;
  for (const Item& item : items) order.emplace_back(key_of(item), order.size());
  std::ranges::sort(order);
  std::vector<Item> sorted;
  for (const auto& [key, place] : order) sorted.push_back(std::move(items[place]));
  items = std::move(sorted);
}

}  // namespace hone::covering::detail
