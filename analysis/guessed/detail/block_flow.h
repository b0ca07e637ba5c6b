#pragma once

#include <span>
#include <vector>

#include "hone/core/program.h"

namespace hone::detail {

/// For each location of a result of `to_blocks`, the variables on which a later guard can depend, in order.
/// The `kept` ones count as such at each location that an edge leaves.
std::vector<std::vector<Term>> live_variables(const Context& ctx, const Program& blocks,
                                              std::span<const Term> kept = {});

/// The edges, those from early locations first.
std::vector<EdgeId> edges_in_flow_order(const Program& blocks);

/// The locations at which an invariant has to be found: those that an edge enters, but the start and the
/// errors.
std::vector<LocationId> inner_locations(const Program& blocks);

/// The invariant that is true at the start, and false everywhere else.
Program::Invariant only_the_start(const Program& blocks);

/// The guards and the values of all edges.
std::vector<Term> terms_of_blocks(const Program& blocks);

}  // namespace hone::detail
