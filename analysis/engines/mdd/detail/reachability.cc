// Saturation, by Ciardo, Lüttgen and Siminiceanu. A node is saturated if it is closed under the events that
// lie wholly at or below its level. Nodes are saturated from the leaves up, and each that a firing makes at
// once.

#include <numeric>
#include <set>

#include "hone/analysis/engines/mdd/detail/parts.h"

namespace hone::mdd {
namespace {

class Saturation {
 public:
  explicit Saturation(Space& space)
      : space_(space), forest_(space.forest()), operation_(forest_.new_operation()) {}

  Set saturate(NodeId node, std::size_t level) {
    if (node <= Forest::kUnit) return forest_.set(node);
    return forest_.cached({operation_, node, 0}, [&] {
      Forest::Branches branches;
      for (const auto [value, child] : forest_.edges(node))
        branches.emplace_back(value, saturate(child, level + 1));
      return close(forest_.make(std::move(branches)), level);
    });
  }

 private:
  /// The children are saturated. Only branches that have grown are fired again.
  Set close(const Set& start, std::size_t level) {
    if (start.is_empty() || space_.events_at(level).empty()) return start;
    return forest_.cached({operation_, start.node(), 1}, [&] {
      std::map<Index, Set> branches;
      std::set<Index> grown;
      for (const auto [value, child] : forest_.edges(start.node())) {
        branches.emplace(value, forest_.set(child));
        grown.insert(value);
      }
      while (!grown.empty()) {
        const Index value = grown.extract(grown.begin()).value();
        for (Event* event : space_.events_at(level)) {
          const Set found =
              fire_through(*event, forest_.make({{value, branches.at(value)}}).node(), level, 0);
          for (const auto [to, child] : forest_.edges(found.node())) {
            const Set before = branches[to];
            branches[to] = forest_.unite(before.node(), child);
            if (branches[to] != before) grown.insert(to);
          }
        }
      }
      return forest_.make({branches.begin(), branches.end()});
    });
  }

  Set fire_through(Event& event, NodeId node, std::size_t level, std::uint32_t rest) {
    return space_.step_through(event, node, level, rest, [&](NodeId child, std::uint32_t next) {
      if (level == event.bottom()) return forest_.set(child);
      return forest_.cached({event.operation() + 1, child, next},
                            [&] { return close(fire_through(event, child, level + 1, next), level + 1); });
    });
  }

  Space& space_;
  Forest& forest_;

  std::uint32_t operation_;
};

}  // namespace

Set saturate(Space& space, const Set& start) { return Saturation(space).saturate(start.node(), 0); }

Set breadth_first(Space& space, const Set& start) {
  Forest& forest = space.forest();
  Set reached = start;
  for (Set frontier = start; !frontier.is_empty();) {
    Set next;
    for (Event& event : space.events()) next = forest.unite(next.node(), space.image(event, frontier).node());
    frontier = forest.subtract(next.node(), reached.node());
    reached = forest.unite(reached.node(), next.node());
  }
  return reached;
}

// The events take turns on all that has been reached, which gets deep in far fewer rounds than breadth first.
Run find_run(Space& space, std::span<const Variable> variables, const Set& start, const Set& goal) {
  Forest& forest = space.forest();
  std::vector<std::uint32_t> turns(space.events().size());
  std::iota(turns.begin(), turns.end(), 0);
  std::ranges::sort(turns, std::greater(),
                    [&](std::uint32_t id) { return std::pair(space.events()[id].top(), ~id); });
  std::vector<std::pair<Set, std::uint32_t>> stages;  // What there was before each event that added to it.
  Set reached = start;
  while (forest.intersect(reached.node(), goal.node()).is_empty()) {
    for (const std::uint32_t id : turns) {
      Set more = space.with_image(space.events()[id], reached);
      if (more != reached) stages.emplace_back(std::exchange(reached, std::move(more)), id);
    }
  }
  Valuation state = space.any_state(forest.intersect(reached.node(), goal.node()));
  Run run;
  for (Set here = space.only(state); !stages.empty(); stages.pop_back()) {
    const auto& [before, id] = stages.back();
    if (!forest.intersect(before.node(), here.node()).is_empty()) continue;
    Valuation earlier = space.any_state(space.preimage(space.events()[id], before, here));
    run.steps.push_back({id, space.events()[id].choices(earlier, state)});
    state = std::move(earlier);
    here = space.only(state);
  }
  std::ranges::reverse(run.steps);
  for (const Variable& variable : variables) run.initial.push_back(state.at(variable.term));
  return run;
}

}  // namespace hone::mdd
