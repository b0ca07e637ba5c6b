#pragma once

#include <optional>

#include "hone/core/program.h"
#include "hone/solver/solver.h"

namespace hone::detail {

/// A run along these edges from the start, if one is soon found. Constants are folded on the way, so the
/// solver sees only what depends on inputs, however long the path is.
std::optional<Run> run_along(Backend& backend, const Program& program, std::span<const EdgeId> path);

}  // namespace hone::detail
