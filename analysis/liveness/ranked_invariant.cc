#include "hone/analysis/liveness/ranked_invariant.h"

#include <algorithm>

namespace hone {

Program::Invariant ranked_invariant(Context& ctx, const CycleGraph& graph, std::size_t locations,
                                    absl::FunctionRef<std::optional<LocatedFormula>(NodeId)> meaning) {
  const std::vector<std::uint32_t> most = graph.acceptances();
  Program::Invariant proof{.acceptances = most.empty() ? 0 : std::ranges::max(most)};
  std::vector<std::vector<Term>> newest((proof.acceptances + 1) * locations);
  for (NodeId node = 0; node < most.size(); ++node) {
    if (const auto state = meaning(node))
      newest[most[node] * locations + state->location].push_back(state->formula);
  }
  for (auto place = static_cast<LocationId>(newest.size()); place-- > 0;) {
    if (place + locations < newest.size())
      newest[place].push_back(proof.at.at(static_cast<LocationId>(place + locations)));
    proof.at[place] = ctx.any(newest[place]);
  }
  return proof;
}

}  // namespace hone
