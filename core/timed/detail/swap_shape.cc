// The part of a symmetry that can be checked without a solver.

#include "hone/core/timed/detail/swap_shape.h"

#include <algorithm>

#include "hone/core/timed/symmetry.h"

namespace hone::detail {
namespace {

using Swap = TimedNetwork::Swap;
/// A process and an event.
using Port = std::pair<std::uint32_t, TimedNetwork::Event>;

bool is_pairing(std::span<const std::uint32_t> counterparts, std::size_t size) {
  if (counterparts.size() != size) return false;
  for (std::size_t i = 0; i < size; ++i) {
    if (counterparts[i] >= size || counterparts[counterparts[i]] != i) return false;
  }
  return true;
}

bool cells_fit(const TimedNetwork& network, const Swap& swap) {
  const std::size_t first_cell = network.processes.size();
  const std::vector<const TimedNetwork::Data::Cell*> cells = network.state_cells();
  if (!is_pairing(swap.places, first_cell + cells.size()) || !std::ranges::is_sorted(swap.holders) ||
      (!swap.holders.empty() &&
       (swap.holders.front() < first_cell || swap.holders.back() >= swap.places.size())))
    return false;
  const auto is_holder = [&](std::uint32_t place) { return std::ranges::binary_search(swap.holders, place); };
  for (auto place = static_cast<std::uint32_t>(first_cell); place < swap.places.size(); ++place) {
    if (swap.places[place] < first_cell) return false;
    const TimedNetwork::Data::Cell& own = *cells[place - first_cell];
    const TimedNetwork::Data::Cell& other = *cells[swap.places[place] - first_cell];
    if (own.low != other.low || own.high != other.high || is_holder(place) != is_holder(swap.places[place]))
      return false;
    if (is_holder(place) &&
        (std::min(swap.first, swap.second) < own.low || std::max(swap.first, swap.second) > own.high))
      return false;
  }
  return true;
}

bool process_fits(const TimedNetwork& network, const Swap& swap, std::uint32_t id) {
  const TimedNetwork::Process& own = network.processes[id];
  const TimedNetwork::Process& other = network.processes[swap.places[id]];
  const std::vector<EdgeId>& there = swap.edges[id];
  const std::vector<EdgeId>& back = swap.edges[swap.places[id]];
  const auto are_alike = [](const TimedNetwork::Location& a, const TimedNetwork::Location& b) {
    return a.kind == b.kind && a.rates.empty();
  };
  const std::size_t count = own.edges.size();
  if (own.priority != other.priority || !std::ranges::equal(own.locations, other.locations, are_alike) ||
      other.edges.size() != count || there.size() != count || back.size() != count)
    return false;
  const auto shape = [](const TimedNetwork::Edge& edge) {
    return std::tuple(edge.source, edge.target, edge.priority, edge.event.has_value());
  };
  for (EdgeId edge = 0; edge < count; ++edge) {
    if (there[edge] >= count || back[there[edge]] != edge ||
        shape(own.edges[edge]) != shape(other.edges[there[edge]]))
      return false;
  }
  return true;
}

class SynchronisationMatcher {
 public:
  SynchronisationMatcher(const TimedNetwork& network, const Swap& swap) {
    for (std::uint32_t process = 0; process < network.processes.size(); ++process) {
      const std::vector<TimedNetwork::Edge>& edges = network.processes[process].edges;
      const std::uint32_t other = swap.places[process];
      for (EdgeId id = 0; id < edges.size(); ++id) {
        const std::optional<TimedNetwork::Event> event = edges[id].event;
        if (!event) continue;
        const Port image{other, network.processes[other].edges[swap.edges[process][id]].event.value_or(0)};
        PortInfo& info = ports_.try_emplace({process, *event}, PortInfo{image}).first->second;
        info.edges.push_back(id);
        is_consistent_ = is_consistent_ && info.image == image;
      }
    }
    for (const TimedNetwork::Synchronisation& each : network.synchronisations) {
      std::vector<Party> parties;
      for (const auto& [process, event, weak] : each.participants)
        parties.push_back({{process, event}, weak});
      orders_.emplace(std::pair(each.urgent, std::set(parties.begin(), parties.end())), parties);
    }
  }

  std::optional<ReorderedMoves> match() const {
    ReorderedMoves reordered;
    for (const auto& [key, parties] : orders_) {
      std::vector<Party> images;
      for (const auto& [port, weak] : parties) {
        const auto info = ports_.find(port);
        if (info == ports_.end()) return std::nullopt;
        images.emplace_back(info->second.image, weak);
      }
      const auto counterpart = orders_.find({key.first, {images.begin(), images.end()}});
      if (counterpart == orders_.end()) return std::nullopt;
      add_inversions(images, counterpart->second, reordered);
    }
    return is_consistent_ ? std::optional(reordered) : std::nullopt;
  }

 private:
  /// A port, and whether it is weak.
  using Party = std::pair<Port, bool>;
  struct PortInfo {
    Port image;
    std::vector<EdgeId> edges = {};
  };

  void add_inversions(std::vector<Party> order, std::span<const Party> wanted,
                      ReorderedMoves& reordered) const {
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      const auto here = order.begin() + static_cast<std::ptrdiff_t>(i);
      const auto found = std::find(here, order.end(), wanted[i]);
      if (found == order.end()) continue;
      for (const Party& passed : std::span(here, found)) add_pairs(passed.first, found->first, reordered);
      std::rotate(here, found, found + 1);
    }
  }

  void add_pairs(Port a, Port b, ReorderedMoves& reordered) const {
    for (const EdgeId first : ports_.at(a).edges) {
      for (const EdgeId second : ports_.at(b).edges) reordered.insert({{a.first, first}, {b.first, second}});
    }
  }

  std::map<Port, PortInfo> ports_;
  bool is_consistent_ = true;
  /// By whether it is urgent, and who takes part.
  std::multimap<std::pair<bool, std::set<Party>>, std::vector<Party>> orders_;
};

}  // namespace

std::optional<ReorderedMoves> reordered_moves(const TimedNetwork& network, const Swap& swap) {
  return SynchronisationMatcher(network, swap).match();
}

bool fits_network(const TimedNetwork& network, const Swap& swap) {
  if (network.query.stays || !cells_fit(network, swap) || !is_pairing(swap.clocks, network.clocks.size()) ||
      swap.edges.size() != network.processes.size())
    return false;
  for (std::uint32_t process = 0; process < network.processes.size(); ++process) {
    if (!process_fits(network, swap, process)) return false;
  }
  return reordered_moves(network, swap).has_value();
}

}  // namespace hone::detail
