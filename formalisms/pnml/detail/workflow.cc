#include "hone/formalisms/pnml/detail/workflow.h"

#include "hone/core/graph.h"
#include "hone/formalisms/detail/messages.h"
#include "hone/formalisms/pnml/detail/lowering.h"

namespace hone::detail::pnml {
namespace {

/// The places come first, and then the transitions.
hone::Graph flow_of(const Net& net) {
  hone::Graph flow(net.places.size());
  for (const Net::Transition& transition : net.transitions) {
    const auto own = static_cast<std::uint32_t>(flow.size());
    flow.emplace_back();
    for (const auto& [place, effect] : transition.effects) {
      if (effect.taken > 0 || effect.tested > 0) flow[place].push_back(own);
      if (effect.given > 0) flow[own].push_back(static_cast<std::uint32_t>(place));
    }
  }
  return flow;
}

/// The place from which each node can be reached.
std::uint32_t only_source(const Source& source, const Net& net, const hone::Graph& flow, const char* name) {
  const auto refuse = [&](const std::string& why) {
    return InputError(source.name(), "this is no workflow net: " + why);
  };
  const hone::Graph backward = reversed(flow);
  std::uint32_t first = 0;
  while (first < net.places.size() && !backward[first].empty()) ++first;
  if (first == net.places.size()) throw refuse(absl::StrCat("it has no ", name, " place"));
  const std::vector<std::uint32_t> distances = distances_from(flow, {&first, 1});
  const std::size_t apart = std::ranges::find(distances, kUnreachable) - distances.begin();
  if (apart == distances.size()) return first;
  throw refuse(
      absl::StrCat("no path joins ",
                   in_quotes(apart < net.places.size() ? net.places[apart].name
                                                       : net.transitions[apart - net.places.size()].name),
                   " and the ", name, " place ", in_quotes(net.places[first].name)));
}

}  // namespace

Problem soundness_of(Context& ctx, const Source& source, Net net, const ReadOptions& options) {
  if (!net.coloured_places.empty()) throw Unsupported("the soundness of a coloured net");
  const hone::Graph flow = flow_of(net);
  const std::uint32_t start = only_source(source, net, flow, "start");
  const std::uint32_t end = only_source(source, net, reversed(flow), "end");
  for (std::size_t i = 0; i < net.places.size(); ++i) {
    if (net.places[i].tokens > (i == start ? 1 : 0))
      throw InputError(source.name(),
                       "a workflow starts with one token in its start place, but there are more in " +
                           in_quotes(net.places[i].name));
  }
  net.places[start].tokens = 1;
  const LoweredNet lowered(ctx, net);
  std::vector<Term> counts;
  for (std::size_t i = 0; i < net.places.size(); ++i)
    counts.push_back(ctx.eq(lowered.tokens[i].second, ctx.integer(i == end ? 1 : 0)));
  const Term is_over = ctx.all(counts);

  using Kind = Temporal::Kind;
  const auto possibly = [](Temporal goal) {
    return Temporal{Kind::Exists, {{Kind::Until, {{}, std::move(goal)}}}};
  };
  const Temporal is_stuck{Kind::Not, {possibly({.atom = is_over})}};
  std::vector<Property> properties{
      {.name = "a case can always finish",
       .kind = Property::Kind::Ctl,
       .formula = {Kind::Not, {possibly(is_stuck)}}},
      {.name = "a case that finishes leaves no token behind",
       .term = ctx.all({ctx.le(ctx.integer(1), lowered.tokens[end].second), ctx.negate(is_over)})}};
  for (const auto& [id, guard] : lowered.fireable)
    properties.push_back({.name = id + " can fire", .kind = Property::Kind::Reachability, .term = guard});
  std::vector<std::string> names;
  names.reserve(properties.size());
  for (const Property& property : properties) names.push_back(property.name);
  return read_queries(names, options, [&](std::size_t i) {
    return std::make_shared<const SystemQuery>(ctx, lowered.model, properties[i]);
  });
}

}  // namespace hone::detail::pnml
