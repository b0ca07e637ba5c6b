#pragma once

#include "hone/core/timed/semantics.h"
#include "hone/solver/solver.h"

namespace hone::detail {

/// Swaps of neighbouring members of the scalar sets that the network marks, each proved to be a symmetry.
std::vector<TimedNetwork::Swap> find_symmetries(Backend& backend, const TimedNetwork& network);

/// The real steps of a path, after each step of which the search has applied some swaps.
std::vector<KeptStep> unswapped_steps(TimedSemantics& semantics, std::span<const TimedNetwork::Swap> swaps,
                                      std::span<const std::uint32_t> path,
                                      std::span<const std::vector<std::uint32_t>> applied);

}  // namespace hone::detail
