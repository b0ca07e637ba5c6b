#include "hone/analysis/guessed/detail/block_flow.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "hone/core/encoding.h"
#include "hone/core/passes/blocks.h"

namespace hone::detail {

std::vector<std::vector<Term>> live_variables(const Context& ctx, const Program& blocks,
                                              std::span<const Term> kept) {
  std::vector<std::vector<Term>> live(blocks.locations.size());
  const std::vector<EdgeId> order = edges_in_flow_order(blocks);
  for (bool grew = true; std::exchange(grew, false);) {
    for (const EdgeId id : std::views::reverse(order)) {
      const Program::Edge& edge = blocks.edges[id];
      const Relation& step = relation_of(edge);
      std::set<Term> unchanged(live[edge.target].begin(), live[edge.target].end());
      std::vector<Term> needed = live[edge.source];
      needed.push_back(step.guard());
      for (const Update& update : step.updates()) {
        if (unchanged.erase(update.variable) > 0) needed.push_back(update.value);
      }
      needed.insert(needed.end(), unchanged.begin(), unchanged.end());
      needed.insert(needed.end(), kept.begin(), kept.end());
      needed = variables_of(ctx, needed);
      const TermSet locals(step.locals().begin(), step.locals().end());
      std::erase_if(needed, [&](Term variable) { return locals.contains(variable); });
      grew = grew || needed.size() > live[edge.source].size();
      live[edge.source] = std::move(needed);
    }
  }
  return live;
}

std::vector<EdgeId> edges_in_flow_order(const Program& blocks) {
  const std::vector<std::uint32_t> ranks = topological_ranks(control_flow(blocks), blocks.initial);
  std::vector<EdgeId> order;
  for (EdgeId id = 0; id < blocks.edges.size(); ++id) order.push_back(id);
  std::ranges::stable_sort(order, {}, [&](EdgeId id) {
    return std::pair(ranks[blocks.edges[id].source], ranks[blocks.edges[id].target]);
  });
  return order;
}

std::vector<LocationId> inner_locations(const Program& blocks) {
  std::set<LocationId> entered;
  for (const Program::Edge& edge : blocks.edges) {
    if (edge.target != blocks.initial && !blocks.locations[edge.target].error) entered.insert(edge.target);
  }
  return {entered.begin(), entered.end()};
}

Program::Invariant only_the_start(const Program& blocks) {
  Program::Invariant invariant;
  for (LocationId location = 0; location < blocks.locations.size(); ++location)
    invariant.at[location] = Term::truth(location == blocks.initial);
  return invariant;
}

std::vector<Term> terms_of_blocks(const Program& blocks) {
  std::vector<Term> terms;
  for (const Program::Edge& edge : blocks.edges)
    std::ranges::copy(relation_of(edge).terms(), std::back_inserter(terms));
  return terms;
}

}  // namespace hone::detail
