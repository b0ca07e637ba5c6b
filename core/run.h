#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "hone/core/repetition.h"
#include "hone/core/value.h"

namespace hone {

/// A concrete execution of a `Program` or a `TransitionSystem`. It carries every choice, so replaying
/// it is pure evaluation.
struct Run {
  struct Step {
    std::uint32_t edge = 0;      ///< The index of the edge or transition.
    std::vector<Value> choices;  ///< What its statement consumes; see `Stmt`.

    bool operator==(const Step&) const = default;
  };

  std::vector<Value> initial;  ///< One value for each variable of the model.
  std::vector<Step> steps;
  std::vector<Repetition> repetitions = {};  ///< In order, and apart.
  /// For a lasso, which has no repetitions: the steps from this one on can be taken again and again.
  std::optional<std::size_t> loop_from = {};

  bool operator==(const Run&) const = default;
};

}  // namespace hone
