#include "hone/analysis/engines/nets/lasso_search.h"

#include <algorithm>

#include "hone/core/encoding.h"
#include "hone/core/graph.h"

namespace hone::nets {

LassoSearch::LassoSearch(Context& ctx, TokenGame game, const Program& monitor, Chooser& chooser,
                         const Budget& budget)
    : game_(std::move(game)),
      chooser_(chooser),
      budget_(budget),
      initial_(monitor.initial),
      edges_(monitor.locations.size()) {
  Graph backward(monitor.locations.size());
  std::vector<LocationId> accepting;
  for (const Program::Edge& edge : monitor.edges) {
    backward[edge.target].push_back(edge.source);
    if (edge.accepting) accepting.push_back(edge.source);
  }
  const std::vector<std::uint32_t> distances = distances_from(backward, accepting);
  for (const Program::Edge& edge : monitor.edges)
    edges_[edge.source].push_back({game_.watch(to_relation(ctx, edge.statement, Budget()).guard()),
                                   edge.target, edge.accepting,
                                   edge.accepting ? 0 : distances[edge.target] + 1});
}

Firings LassoSearch::options() const {
  if (game_.enabled().empty()) return {static_cast<std::uint32_t>(game_.transition_count())};
  return {game_.enabled().begin(), game_.enabled().end()};
}

void LassoSearch::enter(LocationId location, std::size_t accepted) {
  depths_[{game_.hash(), location}] = path_.size();
  Frame& frame = path_.emplace_back(Frame{{game_.hash(), location}, accepted});
  std::vector<std::pair<std::size_t, std::uint32_t>> open;
  for (std::uint32_t i = 0; i < edges_[location].size(); ++i) {
    constexpr std::size_t grain = 16;
    if (const Edge& edge = edges_[location][i]; game_.holds(edge.guard))
      open.emplace_back((grain * edge.distance) + chooser_.below(grain << whim_), i);
  }
  std::ranges::sort(open, std::greater());
  for (const auto& [order, edge] : open) frame.edges.push_back(edge);
  if (!open.empty()) frame.untried = options();
}

std::optional<std::size_t> LassoSearch::loop_to(Place place, std::size_t accepted) const {
  const auto met = depths_.find(place);
  if (met == depths_.end() || met->second >= path_.size()) return std::nullopt;
  const Frame& frame = path_[met->second];
  return frame.place == place && frame.accepted < accepted ? std::optional(met->second) : std::nullopt;
}

std::uint32_t LassoSearch::choose(Frame& frame, const Edge& edge) {
  constexpr std::size_t few = 64;
  Firings& untried = frame.untried;
  const std::size_t accepted = frame.accepted + (edge.accepting ? 1 : 0);
  auto chosen = untried.end();
  if (accepted > 0 && untried.size() > 1 && untried.size() <= few)
    chosen = std::ranges::find_if(untried, [&](std::uint32_t id) {
      return loop_to({game_.hash_after(id), edge.target}, accepted).has_value();
    });
  if (chosen == untried.end())
    chosen =
        untried.begin() + static_cast<std::ptrdiff_t>(game_.enabled().empty() ? 0 : chooser_.pick(untried));
  frame.fired = std::exchange(*chosen, untried.back());
  untried.pop_back();
  return frame.fired;
}

void LassoSearch::back_up() {
  if (!path_.empty() && path_.back().fired != game_.transition_count()) game_.undo();
}

std::optional<LassoSearch::Lasso> LassoSearch::attempt() {
  constexpr std::size_t shortest = 128;
  const std::size_t length = luby(++attempts_);
  const std::size_t limit = shortest * length * length;
  // Chance finds the way to what goes wrong, and a fixed order closes the loop.
  const std::size_t turn_strict = 1 + chooser_.below(limit);
  game_.restart();
  chooser_.redraw();
  whim_ = chooser_.below(3);
  path_.clear();
  depths_.clear();
  enter(initial_, 0);
  for (std::size_t step = 1; step < 2 * limit && !path_.empty(); ++step) {
    if (step % shortest == 1) budget_.poll();
    if (step == turn_strict) chooser_.become_strict();
    Frame& frame = path_.back();
    if (frame.untried.empty() && frame.edges.size() <= 1) {
      path_.pop_back();
      back_up();
      continue;
    }
    if (frame.untried.empty()) {
      frame.edges.pop_back();
      frame.untried = options();
    }
    const Edge& edge = edges_[frame.place.second][frame.edges.back()];
    const std::size_t accepted = frame.accepted + (edge.accepting ? 1 : 0);
    if (const std::uint32_t id = choose(frame, edge); id != game_.transition_count()) game_.fire(id);
    if (const std::optional<std::size_t> depth = loop_to({game_.hash(), edge.target}, accepted)) {
      Lasso lasso{{}, 2 * *depth};
      for (const Frame& each : path_) lasso.moves.insert(lasso.moves.end(), {each.edges.back(), each.fired});
      return lasso;
    }
    if (depths_.contains(Place(game_.hash(), edge.target))) {
      back_up();
    } else {
      enter(edge.target, accepted);
    }
  }
  has_seen_all_ = has_seen_all_ || path_.empty();
  return std::nullopt;
}

}  // namespace hone::nets
