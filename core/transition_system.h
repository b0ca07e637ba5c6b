#pragma once

#include <string>
#include <vector>

#include "hone/core/induction.h"
#include "hone/core/run.h"
#include "hone/core/statement.h"
#include "hone/core/variable.h"

namespace hone {

/// A system without locations. It starts in a state that satisfies `init` and takes one transition a
/// step; only states that satisfy `constraint` exist. It is safe if no reachable state is `bad`.
struct TransitionSystem {
  struct Transition {
    Stmt statement;
    Position origin = {};
    std::string label = {};
  };

  /// Evidence for `unsafe`: a run that ends in a bad state.
  using Counterexample = Run;
  /// Evidence for `safe`: a formula that, within the constraint, is inductive and excludes `bad`.
  struct Invariant {
    Term formula;
    Induction induction = {};
  };

  std::vector<Variable> variables;
  Term init = kTrue;
  std::vector<Transition> transitions;
  Term constraint = kTrue;
  Term bad = kFalse;
};

}  // namespace hone
