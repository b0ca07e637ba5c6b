#include "hone/analysis/arg/arg.h"

#include <algorithm>

namespace hone {
namespace {

using Cube = std::vector<Term>;

/// The disjunction of sorted cubes that agree on their first `depth` literals, without those. It shares
/// common beginnings and ends, which keeps thousands of explicit states within a solver's reach.
Term factor(Context& ctx, std::span<const Cube> cubes, std::size_t depth) {
  std::vector<Term> common;
  for (; cubes.front().size() > depth && cubes.front()[depth] == cubes.back()[depth]; ++depth)
    common.push_back(cubes.front()[depth]);
  if (cubes.front().size() == depth) return ctx.all(common);
  std::map<Term, std::vector<Term>> literals_by_rest;
  while (!cubes.empty()) {
    const Term literal = cubes.front()[depth];
    const auto end = std::ranges::find_if(cubes, [&](const Cube& cube) { return cube[depth] != literal; });
    literals_by_rest[factor(ctx, {cubes.begin(), end}, depth + 1)].push_back(literal);
    cubes = {end, cubes.end()};
  }
  std::vector<Term> cases;
  for (const auto& [rest, literals] : literals_by_rest) cases.push_back(ctx.all({ctx.any(literals), rest}));
  common.push_back(ctx.any(cases));
  return ctx.all(common);
}

}  // namespace

std::map<LocationId, Term> invariant_of(Context& ctx, const ArgGraph& graph,
                                        absl::FunctionRef<Term(NodeId)> formula) {
  std::map<LocationId, std::vector<Cube>> cubes;
  for (NodeId node = 0; node < graph.capacity(); ++node) {
    if (graph[node].status == ArgGraph::Status::Expanded)
      cubes[graph[node].location].push_back(conjuncts(ctx, formula(node)));
  }
  std::map<LocationId, Term> invariant;
  for (auto& [location, states] : cubes) {
    std::ranges::sort(states);
    invariant[location] = factor(ctx, states, 0);
  }
  return invariant;
}

}  // namespace hone
