#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "hone/core/repetition.h"
#include "hone/core/term.h"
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
  /// For threads under a memory model, where the choices of a step end with the values that it reads. It has
  /// a number for each access to memory, in the order of the steps: for a read, 0 if it takes the initial
  /// value, or else the place from 1 in this list of the write that it reads from; for a write, its rank in
  /// the coherence order of its location.
  std::vector<std::uint32_t> communication = {};
  /// For a lasso that does not give back its state: a formula that holds where the loop starts. From any
  /// such state the loop can be taken with the same choices, and leads to another.
  std::optional<Term> recurrent_set = {};

  bool operator==(const Run&) const = default;
};

}  // namespace hone
