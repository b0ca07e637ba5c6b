#include "hone/analysis/zones/detail/location_bounds.h"

#include <algorithm>

namespace hone::detail {

/// The bounds of the clocks that have any.
class LocationBounds::Table {
 public:
  bool raise(Clock clock, std::int32_t lower, std::int32_t upper) {
    if (lower < 0 && upper < 0) return false;
    Entry& entry = entries_.try_emplace(clock, Entry{clock, -1, -1}).first->second;
    const bool rises = lower > entry.lower || upper > entry.upper;
    entry = {clock, std::max(entry.lower, lower), std::max(entry.upper, upper)};
    return rises;
  }

  /// `both_ways` is for a formula whose being false matters too.
  void add(const ClockFormula& formula, bool both_ways) {
    for (const auto& [shape, bounds] : formula.atoms()) {
      if (shape.left && !shape.right) raise(*shape.left, both_ways ? bounds.high : -1, bounds.high);
      if (shape.right && !shape.left) raise(*shape.right, -bounds.low, both_ways ? -bounds.low : -1);
    }
  }

  bool inherit(const Table& later, const std::vector<bool>& set_between) {
    bool rose = false;
    for (const auto& [clock, entry] : later.entries_) {
      if (!set_between[static_cast<std::size_t>(clock)])
        rose = raise(clock, entry.lower, entry.upper) || rose;
    }
    return rose;
  }

  std::int32_t greatest() const {
    std::int32_t most = 0;
    for (const auto& [clock, entry] : entries_) most = std::max({most, entry.lower, entry.upper});
    return most;
  }

  std::vector<Entry> entries() const {
    std::vector<Entry> list;
    for (const auto& [clock, entry] : entries_) list.push_back(entry);
    return list;
  }

  /// What each location's own invariant and guards ask for.
  static std::vector<Table> direct(const TimedNetwork& network, const TimedSemantics& semantics,
                                   std::uint32_t process) {
    const TimedNetwork::Process& automaton = network.processes[process];
    const bool both_ways = semantics.negations_matter();
    std::vector<Table> tables(automaton.locations.size());
    for (LocationId id = 0; id < tables.size(); ++id)
      tables[id].add(semantics.invariant(process, id), both_ways);
    for (EdgeId id = 0; id < automaton.edges.size(); ++id)
      tables[automaton.edges[id].source].add(semantics.guard({process, id}),
                                             both_ways || semantics.is_weak({process, id}));
    return tables;
  }

  /// A copy may end up in any comparison of any process, so its source gets the `greatest` bound.
  static void propagate(std::vector<Table>& tables, std::span<const TimedNetwork::Edge> edges,
                        std::span<const ClockEffects> effects, std::int32_t greatest) {
    std::vector<std::vector<EdgeId>> incoming(tables.size());
    std::vector<EdgeId> open;
    for (EdgeId id = 0; id < edges.size(); ++id) {
      incoming[edges[id].target].push_back(id);
      open.push_back(id);
      for (std::size_t clock = 0; clock < effects[id].copied.size(); ++clock) {
        if (effects[id].copied[clock]) tables[edges[id].source].raise(Clock(clock), greatest, greatest);
      }
    }
    while (!open.empty()) {
      const EdgeId id = open.back();
      open.pop_back();
      if (tables[edges[id].source].inherit(tables[edges[id].target], effects[id].always_set))
        std::ranges::copy(incoming[edges[id].source], std::back_inserter(open));
    }
  }

 private:
  std::map<Clock, Entry> entries_;
};

LocationBounds::LocationBounds(const TimedNetwork& network, TimedSemantics& semantics)
    : diagonals_(semantics.diagonals()) {
  std::vector<std::vector<Table>> tables;
  std::vector<std::vector<ClockEffects>> effects(network.processes.size());
  std::int32_t greatest_offset = 0;
  for (std::uint32_t process = 0; process < network.processes.size(); ++process) {
    for (const Table& table : tables.emplace_back(Table::direct(network, semantics, process)))
      greatest_ = std::max(greatest_, table.greatest());
    for (const TimedNetwork::Edge& edge : network.processes[process].edges)
      greatest_offset =
          std::max(greatest_offset, effects[process].emplace_back(semantics.effects(edge)).greatest_offset);
  }
  Table global;
  global.add(semantics.query(), semantics.negations_matter());
  // Once one of its clocks is set, a diagonal constraint compares the other with a constant.
  for (const ClockConstraint& diagonal : diagonals_) {
    const std::int32_t bound = std::abs(diagonal.bound) + greatest_offset;
    for (const Clock clock : {*diagonal.left, *diagonal.right}) global.raise(clock, bound, bound);
  }
  everywhere_ = global.entries();
  greatest_ = std::max(greatest_, global.greatest());
  for (std::uint32_t process = 0; process < network.processes.size(); ++process) {
    Table::propagate(tables[process], network.processes[process].edges, effects[process], greatest_);
    auto& lists = by_location_.emplace_back();
    for (const Table& table : tables[process]) lists.push_back(table.entries());
  }
}

}  // namespace hone::detail
