#include "hone/core/symex/loop_nest.h"

#include <algorithm>
#include <ranges>

#include <absl/container/flat_hash_map.h>

#include "hone/core/diagnostics.h"

namespace hone::symex {
namespace {

using Locations = std::vector<LocationId>;

/// The strongly connected components among some locations, each and all in the order of those.
std::vector<Locations> components_among(const Graph& flow, std::span<const LocationId> locations) {
  absl::flat_hash_map<LocationId, std::uint32_t> numbers;
  for (const LocationId location : locations) numbers.emplace(location, numbers.size());
  Graph part(locations.size());
  for (std::size_t i = 0; i < locations.size(); ++i) {
    for (const LocationId target : flow[locations[i]]) {
      if (const auto found = numbers.find(target); found != numbers.end()) part[i].push_back(found->second);
    }
  }
  const std::vector<std::uint32_t> component_of = strong_components(part);
  std::vector<std::size_t> places(locations.size(), SIZE_MAX);
  std::vector<Locations> components;
  for (std::size_t i = 0; i < locations.size(); ++i) {
    std::size_t& place = places[component_of[i]];
    if (place == SIZE_MAX) place = components.size();
    if (place == components.size()) components.emplace_back();
    components[place].push_back(locations[i]);
  }
  return components;
}

}  // namespace

LoopNest::LoopNest(const Program& program, const Budget& budget, std::span<const LocationId> starts)
    : program_(program),
      steps_(program.locations.size()),
      places_(program.locations.size()),
      loops_(program.locations.size()),
      enclosing_(program.locations.size()) {
  find_steps(!starts.empty());
  // One more vertex leads to the start and to each procedure. A call leads to where it returns.
  Graph flow(program.locations.size() + 1);
  flow.back().push_back(program.initial);
  std::ranges::copy(starts, std::back_inserter(flow.back()));
  for (LocationId source = 0; source < steps_.size(); ++source) {
    for (const Step& step : steps_[source]) {
      if (step.call) flow.back().push_back(program.edges[step.edge].target);
      if (!step.fails && !step.returns) flow[source].push_back(step.target);
    }
  }
  order(flow, budget);
  describe_loops(flow);
  aim_steps(flow);
}

/// Their targets are still locations.
void LoopNest::find_steps(bool keeps_all) {
  Locations errors;
  for (LocationId location = 0; location < program_.locations.size(); ++location) {
    if (program_.locations[location].error) errors.push_back(location);
  }
  std::vector<Step> steps;
  Graph backwards(program_.locations.size());
  for (const Program::Edge& edge : program_.edges) {
    const auto* relation = edge.statement.as_relation();
    if (relation == nullptr || edge.accepting)
      throw Unsupported("a model that is no C program, in symbolic execution");
    steps.push_back(
        {static_cast<EdgeId>(steps.size()), relation, edge.target, program_.locations[edge.target].error});
    if (!relation->guard().is_false()) backwards[edge.target].push_back(edge.source);
  }
  for (const Program::Call& call : program_.calls) {
    if (steps.at(call.enter).fails || steps.at(call.leave).fails) continue;
    steps[call.enter].call = call;
    steps[call.enter].target = program_.edges[call.leave].target;
    steps[call.leave].returns = true;
  }
  const std::vector<std::uint32_t> distances = distances_from(backwards, errors);
  for (const Step& step : steps) {
    const Program::Edge& edge = program_.edges[step.edge];
    if ((keeps_all || distances[edge.target] != kUnreachable) && !step.relation->guard().is_false())
      steps_[edge.source].push_back(step);
  }
}

void LoopNest::order(const Graph& flow, const Budget& budget) {
  const auto root = static_cast<std::uint32_t>(flow.size() - 1);
  const std::vector<std::uint32_t> ranks = topological_ranks(flow, root);
  const std::vector<std::uint32_t> distances = distances_from(flow, std::array{root});
  Locations reached;
  for (LocationId location = 0; location < root; ++location) {
    if (distances[location] != kUnreachable) reached.push_back(location);
  }
  std::ranges::sort(reached, {}, [&](LocationId location) { return ranks[location]; });

  std::vector<Locations> open = components_among(flow, reached);
  std::ranges::reverse(open);
  Locations heads;
  while (!open.empty()) {
    const Locations component = std::move(open.back());
    open.pop_back();
    const auto place = static_cast<Place>(locations_.size());
    // An empty one marks the end of a loop.
    if (component.empty()) {
      loops_[heads.back()] = Loop{place};
      locations_.push_back(heads.back());
      heads.pop_back();
      continue;
    }
    const LocationId first = component[0];
    places_[first] = place;
    locations_.push_back(first);
    if (!heads.empty()) enclosing_[first] = heads.back();
    if (component.size() == 1 && std::ranges::count(flow[first], first) == 0) continue;
    budget.poll();
    heads.push_back(first);
    open.emplace_back();
    std::vector<Locations> inner = components_among(flow, std::span(component).subspan(1));
    std::ranges::move(std::views::reverse(inner), std::back_inserter(open));
  }
}

void LoopNest::describe_loops(const Graph& flow) {
  // From the innermost loop that holds a location, outwards.
  const auto each_loop_of = [&](LocationId location, auto goes_on) {
    std::optional<LocationId> head = loops_[location] ? location : enclosing_[location];
    while (head && goes_on(*head, loops_[*head].value())) head = enclosing_[*head];
  };
  const auto holds = [&](LocationId head, const Loop& loop, LocationId location) {
    return places_[location] >= places_[head] && places_[location] < loop.end;
  };
  for (const LocationId source : locations_) {
    std::uint32_t height = 0;
    const bool calls =
        std::ranges::any_of(steps_[source], [](const Step& step) { return step.call || step.returns; });
    each_loop_of(source, [&](LocationId /*head*/, Loop& loop) {
      loop.height = std::max(loop.height, ++height);
      loop.is_plain = loop.is_plain && !calls;
      return calls || loops_[source];
    });
    for (const LocationId target : flow[source]) {
      each_loop_of(source, [&](LocationId head, Loop& loop) {
        return !holds(head, loop, target) && (loop.has_exit = true);
      });
      each_loop_of(target, [&](LocationId head, Loop& loop) {
        loop.is_plain = loop.is_plain && (head == target || holds(head, loop, source));
        return !holds(head, loop, source);
      });
    }
  }
  for (const LocationId start : flow.back()) {
    each_loop_of(start, [&](LocationId head, Loop& loop) {
      loop.is_plain = loop.is_plain && head == start;
      return true;
    });
  }
}

void LoopNest::aim_steps(const Graph& flow) {
  for (Place place = 0; place < locations_.size(); ++place) {
    if (is_end(place) || flow[locations_[place]].empty()) continue;
    for (Step& step : steps_[locations_[place]]) {
      if (step.fails || step.returns) continue;
      step.target = places_[step.target] <= place ? loops_[step.target].value().end : places_[step.target];
    }
  }
}

}  // namespace hone::symex
