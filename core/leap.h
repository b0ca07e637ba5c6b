#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "hone/core/evaluator.h"
#include "hone/core/statement.h"

namespace hone::detail {

/// A value that is `start` in round 0, and grows by `slope` in each further one.
struct Line {
  Value start;
  Number slope = 0;
};

/// A step of a loop's round.
struct RoundStep {
  const Stmt* statement;
  std::vector<Line> choices;
};

/// Takes up to `most` rounds at once, and returns how many. The `state` is then exactly what executing them
/// one by one would have left. It takes none unless each integer moves along a line, and all else stays as it
/// is.
std::uint64_t leap(const Context& ctx, std::span<const RoundStep> round, Valuation& state,
                   std::uint64_t most);

}  // namespace hone::detail
