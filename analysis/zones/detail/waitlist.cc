#include "hone/analysis/zones/detail/waitlist.h"

#include "hone/core/graph.h"

namespace hone::detail {

using Order = ZoneOptions::Order;

// After Herbreteau and Tran, "Improving search order for reachability testing in timed automata" (2015).
Waitlist::Waitlist(const TimedNetwork& network, Order order) : order_(order) {
  if (order != Order::LargerFirst) return;
  for (const TimedNetwork::Process& process : network.processes) {
    Graph graph(process.locations.size());
    for (const TimedNetwork::Edge& edge : process.edges) graph[edge.source].push_back(edge.target);
    const auto initial = std::ranges::find_if(process.locations, &TimedNetwork::Location::initial);
    ranks_.push_back(topological_ranks(graph, initial - process.locations.begin()));
  }
}

void Waitlist::Queue::push(std::size_t key, Item item, bool in_front) {
  std::deque<Item>& bucket = buckets_[key];
  if (in_front) {
    bucket.push_front(item);
  } else {
    bucket.push_back(item);
  }
}

std::optional<Waitlist::Item> Waitlist::Queue::pop() {
  while (!buckets_.empty() && buckets_.begin()->second.empty()) buckets_.erase(buckets_.begin());
  if (buckets_.empty()) return std::nullopt;
  const Item item = buckets_.begin()->second.front();
  buckets_.begin()->second.pop_front();
  return item;
}

void Waitlist::push(std::uint32_t node, std::span<const std::int32_t> state, bool overtakes) {
  // The descendants of the smaller zone are waiting. Going first, this one's evict them before they multiply.
  const bool first = order_ == Order::DepthFirst || (order_ == Order::LargerFirst && overtakes);
  std::size_t rank = 0;
  for (std::size_t process = 0; process < ranks_.size() && !first; ++process)
    rank += ranks_[process][state[process]];
  preferred_.push(rank, {node, depth_ + 1}, first);
  if (order_ == Order::LargerFirst) by_depth_.push(depth_, {node, depth_ + 1}, false);
}

std::optional<std::uint32_t> Waitlist::pop(absl::FunctionRef<bool(std::uint32_t)> is_open) {
  // Alone, the topological order could put off a shallow violation until all else is done.
  constexpr std::size_t turns_a_round = 4;
  Queue& queue = order_ == Order::LargerFirst && ++turn_ % turns_a_round == 0 ? by_depth_ : preferred_;
  while (const auto item = queue.pop()) {
    if (!is_open(item->node)) continue;
    depth_ = item->depth;
    return item->node;
  }
  return std::nullopt;
}

}  // namespace hone::detail
