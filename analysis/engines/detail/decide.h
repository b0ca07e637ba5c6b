#pragma once

#include "hone/analysis/result.h"
#include "hone/core/diagnostics.h"
#include "hone/solver/solver.h"

namespace hone::detail {

/// For an engine that cannot go on without an answer: throws `Unsupported` where the solver has none.
inline bool is_satisfiable(Solver& solver, std::span<const Term> assumptions = {}) {
  const Answer answer = solver.check(assumptions);
  if (answer == Answer::Unknown) throw Unsupported("a formula that the solver cannot decide");
  return answer == Answer::Sat;
}

inline Unknown too_deep(std::size_t depth) {
  return {"no verdict within " + std::to_string(depth) + " steps"};
}

}  // namespace hone::detail
