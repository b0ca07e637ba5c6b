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

void Waitlist::push(std::uint32_t node, std::span<const std::int32_t> state, bool overtakes) {
  // The descendants of the smaller zone are waiting. Going first, this one's evict them before they multiply.
  const bool urgent = order_ == Order::DepthFirst || (order_ == Order::LargerFirst && overtakes);
  std::size_t rank = 0;
  for (std::size_t process = 0; process < ranks_.size() && !urgent; ++process)
    rank += ranks_[process][state[process]];
  if (rank >= queues_.size()) queues_.resize(rank + 1);
  if (urgent) {
    queues_[rank].push_front(node);
  } else {
    queues_[rank].push_back(node);
  }
  first_ = std::min(first_, rank);
  ++size_;
}

std::uint32_t Waitlist::pop() {
  while (queues_[first_].empty()) ++first_;
  const std::uint32_t node = queues_[first_].front();
  queues_[first_].pop_front();
  --size_;
  return node;
}

}  // namespace hone::detail
