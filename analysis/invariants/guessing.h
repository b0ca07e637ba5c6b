#pragma once

#include <cstdint>
#include <memory>

#include "hone/core/horn_system.h"
#include "hone/solver/solver.h"

namespace hone {

enum class Guessing : std::uint8_t {
  Off,
  Plain,  ///< One conjunction for each predicate.
  Cases,  ///< One for each combination of the conditions that the clauses test.
  Signs,  ///< As `Plain`, with no bounds but zero and the limits of types.
};

/// Proves cheap facts about the predicates of a result of `normalise`: affine equations, bounds, congruences,
/// equalities and the clauses' own atoms. Other engines tend to count through loops where one such fact would
/// do.
class InvariantSearch {
 public:
  InvariantSearch(Backend& backend, const HornSystem& system, Guessing kind);
  ~InvariantSearch();

  /// Definitions that hold of all derivable facts, and that every clause but the queries preserves.
  /// It resumes after `Interrupted`.
  const HornSystem::Invariant& run();

 private:
  class Implementation;
  std::unique_ptr<Implementation> self_;
};

}  // namespace hone
