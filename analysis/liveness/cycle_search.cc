#include "hone/analysis/liveness/cycle_search.h"

#include <algorithm>
#include <map>

namespace hone {
namespace {

using Step = CycleGraph::Step;

/// A depth-first search. Each kind of `Visitor` returns an accepting edge once it knows it to lie on a cycle.
template <class Visitor>
std::optional<Step> depth_first(const CycleGraph& graph, absl::FunctionRef<void(NodeId)> expand,
                                Visitor visitor) {
  std::vector<bool> is_seen;
  std::vector<Step> path;
  const auto enter = [&](NodeId node) {
    is_seen.resize(graph.edges.size());
    if (is_seen[node]) return false;
    is_seen[node] = true;
    expand(node);
    visitor.enter(node, path.empty() ? std::nullopt : std::optional(path.back()));
    path.push_back({node, 0});
    return true;
  };
  for (NodeId root = 0; root < graph.roots; ++root) {
    for (enter(root); !path.empty();) {
      const Step step = path.back();
      if (step.edge == graph.edges[step.source].size()) {
        visitor.leave(step.source);
        path.pop_back();
      } else if (!enter(graph.target(step))) {
        if (const std::optional<Step> found = visitor.finish(step)) return found;
        ++path.back().edge;
      }
    }
  }
  return std::nullopt;
}

bool accepts(const CycleGraph& graph, Step step) { return graph.edges[step.source][step.edge].is_accepting; }

/// After an accepting edge, a second search looks for a way back to the path. No node needs that twice.
class NestedSearch {
 public:
  explicit NestedSearch(const CycleGraph& graph) : graph_(graph) {}

  void enter(NodeId node, std::optional<Step> /*from*/) {
    colours_.resize(graph_.edges.size());
    colours_[node] = Colour::OnPath;
  }
  void leave(NodeId node) { colours_[node] = Colour::Left; }

  std::optional<Step> finish(Step step) {
    if (!accepts(graph_, step)) return std::nullopt;
    for (std::vector open{graph_.target(step)}; !open.empty();) {
      const NodeId node = open.back();
      open.pop_back();
      if (colours_[node] == Colour::OnPath) return step;
      if (std::exchange(colours_[node], Colour::Searched) == Colour::Searched) continue;
      for (const CycleGraph::Edge edge : graph_.edges[node]) open.push_back(edge.target);
    }
    return std::nullopt;
  }

 private:
  enum class Colour : std::uint8_t { Left, OnPath, Searched };

  const CycleGraph& graph_;
  std::vector<Colour> colours_;
};

class OnePassSearch {
 public:
  explicit OnePassSearch(const CycleGraph& graph) : graph_(graph) {}

  void enter(NodeId node, std::optional<Step> from) {
    live_.push_back(node);
    places_.resize(graph_.edges.size());
    places_[node] = live_.size();
    components_.push_back({live_.size(), from});
  }

  void leave(NodeId node) {
    if (components_.back().first != places_[node]) return;
    for (; live_.size() >= components_.back().first; live_.pop_back()) places_[live_.back()] = 0;
    components_.pop_back();
  }

  /// An edge to a live node joins all components from that one's on.
  std::optional<Step> finish(Step step) {
    const std::size_t place = places_[graph_.target(step)];
    if (place == 0) return std::nullopt;
    while (!accepts(graph_, step) && components_.back().first > place) {
      step = components_.back().entry.value();
      components_.pop_back();
    }
    return accepts(graph_, step) ? std::optional(step) : std::nullopt;
  }

 private:
  struct Component {
    std::size_t first;
    std::optional<Step> entry;
  };

  const CycleGraph& graph_;
  std::vector<NodeId> live_;
  std::vector<std::size_t> places_;  ///< In `live_`, from 1.
  std::vector<Component> components_;
};

std::vector<Step> shortest_path(const CycleGraph& graph, std::vector<NodeId> open, NodeId goal) {
  std::map<NodeId, std::optional<Step>> arrivals;
  for (const NodeId node : open) arrivals[node];
  for (std::size_t next = 0; !arrivals.contains(goal); ++next) {
    for (Step step{open.at(next), 0}; step.edge < graph.edges[step.source].size(); ++step.edge) {
      if (arrivals.emplace(graph.target(step), step).second) open.push_back(graph.target(step));
    }
  }
  std::vector<Step> steps;
  for (NodeId node = goal; arrivals[node]; node = steps.back().source) steps.push_back(*arrivals[node]);
  std::ranges::reverse(steps);
  return steps;
}

}  // namespace

std::vector<std::uint32_t> CycleGraph::acceptances() const {
  std::vector<std::uint32_t> most(edges.size());
  for (bool has_risen = true; std::exchange(has_risen, false);) {
    for (NodeId node = 0; node < edges.size(); ++node) {
      for (const auto [next, is_accepting] : edges[node]) {
        const std::uint32_t count = most[node] + (is_accepting ? 1 : 0);
        has_risen |= count > most[next];
        most[next] = std::max(most[next], count);
      }
    }
  }
  return most;
}

std::optional<CycleGraph::Lasso> find_lasso(const CycleGraph& graph, CycleSearch search,
                                            absl::FunctionRef<void(NodeId)> expand) {
  const std::optional<Step> accepting = search == CycleSearch::Nested
                                            ? depth_first(graph, expand, NestedSearch(graph))
                                            : depth_first(graph, expand, OnePassSearch(graph));
  if (!accepting) return std::nullopt;
  std::vector<NodeId> roots;
  while (roots.size() < graph.roots) roots.push_back(static_cast<NodeId>(roots.size()));
  CycleGraph::Lasso lasso{shortest_path(graph, roots, accepting->source)};
  lasso.loop_from = lasso.steps.size();
  lasso.steps.push_back(*accepting);
  std::ranges::copy(shortest_path(graph, {graph.target(*accepting)}, accepting->source),
                    std::back_inserter(lasso.steps));
  return lasso;
}

}  // namespace hone
