#pragma once

#include <memory>

#include "hone/solver/solver.h"

namespace hone {

/// Decides implications: by their conjuncts where that suffices, else by a solver, and only once.
class Entailment {
 public:
  explicit Entailment(Backend& backend) : backend_(&backend) {}

  /// False also where the solver cannot tell.
  bool operator()(Term premise, Term conclusion);

 private:
  Backend* backend_;
  std::unique_ptr<Solver> solver_;
  absl::flat_hash_map<std::pair<Term, Term>, bool> answers_;
};

}  // namespace hone
