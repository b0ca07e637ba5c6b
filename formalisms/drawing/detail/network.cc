#include "hone/formalisms/drawing/detail/network.h"

#include <algorithm>

#include <absl/strings/str_cat.h>

#include "hone/core/print.h"

namespace hone::detail {
namespace {

using Network = TimedNetwork;

/// By process and location.
std::vector<std::vector<std::size_t>> count_zones(const Network& network, const Network::Invariant& zones) {
  std::vector<std::vector<std::size_t>> counts;
  for (const Network::Process& process : network.processes) counts.emplace_back(process.locations.size());
  zones.for_each([&](std::span<const std::int32_t> state, std::span<const ClockConstraint> /*zone*/) {
    for (std::size_t i = 0; i < std::min(counts.size(), state.size()); ++i)
      ++counts[i].at(static_cast<std::size_t>(state[i]));
  });
  // A zone stands for its mirror images too, so processes that can change places share their counts.
  for (std::size_t round = 0; round < zones.swaps.size(); ++round) {
    for (const Network::Swap& swap : zones.swaps) {
      for (std::size_t i = 0; i < counts.size(); ++i) {
        const std::vector<std::size_t>& other = counts.at(swap.places.at(i));
        std::ranges::transform(counts[i], other, counts[i].begin(), std::ranges::max);
      }
    }
  }
  return counts;
}

std::string statement_text(const Context& ctx, const Stmt& statement) {
  std::string text = to_text(ctx, statement);
  return text == to_text(ctx, Stmt()) ? "" : text;
}

std::string condition_text(const Context& ctx, const Network::Condition& condition) {
  return stacked({statement_text(ctx, condition.prelude),
                  condition.formula.is_true() ? "" : to_text(ctx, condition.formula)});
}

const char* kind_text(Network::Location::Kind kind) {
  if (kind == Network::Location::Kind::Normal) return "";
  return kind == Network::Location::Kind::Urgent ? "urgent" : "committed";
}

/// Its nodes are numbered from `first`: the locations, and then a point that leads to the initial ones.
Picture draw_process(const Context& ctx, const Network::Process& process, std::size_t first,
                     std::span<const std::size_t> zone_counts) {
  Picture picture;
  picture.caption(process.name);
  const std::size_t start = first + process.locations.size();
  picture.point(start);
  for (std::size_t id = 0; id < process.locations.size(); ++id) {
    const Network::Location& location = process.locations[id];
    picture.node(first + id,
                 stacked({location.name, kind_text(location.kind), condition_text(ctx, location.invariant),
                          zone_counts.empty() ? "" : absl::StrCat("zones: ", zone_counts[id])}));
    if (location.initial) picture.edge(start, first + id, "");
  }
  for (const Network::Edge& edge : process.edges) {
    picture.edge(first + edge.source, first + edge.target,
                 stacked({edge.label, condition_text(ctx, edge.guard), statement_text(ctx, edge.effect)}),
                 edge.event ? ", style=bold" : "");
  }
  return picture;
}

}  // namespace

Picture draw(const Context& ctx, const Network& network, const Network::Invariant* zones) {
  const auto counts = zones == nullptr ? std::vector<std::vector<std::size_t>>(network.processes.size())
                                       : count_zones(network, *zones);
  Picture picture;
  std::size_t first = 0;
  for (std::size_t i = 0; i < network.processes.size(); ++i) {
    picture.cluster(i, draw_process(ctx, network.processes[i], first, counts[i]));
    first += network.processes[i].locations.size() + 1;
  }
  return picture;
}

}  // namespace hone::detail
