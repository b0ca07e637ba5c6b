#pragma once

#include <optional>

#include "hone/analysis/refinement/trace_checker.h"

namespace hone::detail {

/// Walks a path one concrete step at a time, each into the next abstract state, and never goes back.
/// It is linear in the path and calls the (empty) solver only for real choices, but may miss an execution.
std::optional<Execution<Relation>> execute_stepwise(Backend& backend, Solver& solver, const Path& path);

}  // namespace hone::detail
