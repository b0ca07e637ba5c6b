#include "hone/formalisms/uppaal/detail/document.h"

namespace hone::detail::uppaal {

void join_branches(Template& automaton) {
  std::vector<Template::Location>& locations = automaton.locations;
  std::vector<std::vector<const Template::Edge*>> branches(locations.size());
  for (const Template::Edge& edge : automaton.edges) {
    if (!locations[edge.source].is_branch_point) continue;
    if (!edge.guard.empty() || edge.channel != nullptr || locations[edge.target].is_branch_point)
      unsupported(edge.start, "a branch that has a guard or a channel, or leads to a branch point,");
    branches[edge.source].push_back(&edge);
  }
  if (locations[automaton.initial].is_branch_point)
    throw locations[automaton.initial].name.error("a process cannot start at a branch point");
  std::vector<Template::Edge> edges;
  for (const Template::Edge& edge : automaton.edges) {
    if (locations[edge.source].is_branch_point) continue;
    if (!locations[edge.target].is_branch_point) {
      edges.push_back(edge);
    } else if (branches[edge.target].empty()) {
      throw locations[edge.target].name.error("no edge leaves this branch point");
    }
    for (const Template::Edge* branch : branches[edge.target]) {
      edges.emplace_back(edge).target = branch->target;
      edges.back().branch_selects = branch->selects;
      edges.back().branch_updates = branch->updates;
    }
    if (constexpr std::size_t most = 1'000'000; edges.size() > most)
      unsupported(edge.start, "more than " + std::to_string(most) + " ways through branch points");
  }
  automaton.edges = std::move(edges);
  // They come last, so the others keep their numbers.
  std::erase_if(locations, [](const Template::Location& location) { return location.is_branch_point; });
}

}  // namespace hone::detail::uppaal
