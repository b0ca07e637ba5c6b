#pragma once

#include <vector>

#include "hone/analysis/concepts.h"
#include "hone/core/evaluator.h"

namespace hone {

/// A first state, and steps that each lead to the next one.
template <State S, Action A>
struct Trace {
  struct Step {
    A action;
    S state;
  };

  S first;
  std::vector<Step> steps;

  const S& last() const { return steps.empty() ? first : steps.back().state; }
};

/// A concrete execution of symbolic actions: the first state, and the values of each action's locals.
/// A variable that `initial` lacks is never read before it is written.
template <Action A>
struct Execution {
  struct Step {
    A action;
    std::vector<Value> choices;
  };

  Valuation initial;
  std::vector<Step> steps;
};

/// An execution whose steps from `loop_from` on lead back to the same values of the variables that matter.
template <Action A>
struct LassoExecution : Execution<A> {
  std::size_t loop_from = 0;
};

}  // namespace hone
