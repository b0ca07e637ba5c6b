#pragma once

#include <optional>

#include "hone/analysis/liveness/cycle_search.h"

namespace hone {

/// What a node of a state graph says about a program.
struct LocatedFormula {
  LocationId location;
  Term formula;
};

/// The proof that a complete graph without a lasso gives for a program with so many locations. The graph
/// ranks its states: each can be there only up to some number of accepting steps. A node without a meaning is
/// left out.
Program::Invariant ranked_invariant(Context& ctx, const CycleGraph& graph, std::size_t locations,
                                    absl::FunctionRef<std::optional<LocatedFormula>(NodeId)> meaning);

}  // namespace hone
