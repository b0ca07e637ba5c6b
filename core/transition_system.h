#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hone/core/induction.h"
#include "hone/core/run.h"
#include "hone/core/statement.h"
#include "hone/core/temporal.h"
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
  /// A step that a search has taken. States are numbered as the steps come to them, and the only initial one
  /// is 0.
  struct Step {
    std::uint32_t from = 0;
    std::uint32_t transition = 0;
  };

  /// Evidence for `safe`: a formula that, within the constraint, is inductive and excludes `bad`.
  struct Invariant {
    Term formula;
    Induction induction = {};
    /// For a net, instead of the formula: steps that are the enabled part of a stubborn set in each state.
    std::optional<std::vector<Step>> stubborn_steps = {};
  };

  /// Evidence for either answer to `ctl`. The certifier labels the states that it gives with the parts of the
  /// formula that hold in them.
  struct Labelling {
    bool holds = false;
    /// It is inductive. If it is a decision diagram, all its states are labelled and the rest is not needed.
    Term invariant = kTrue;
    /// The atoms whose truth follows from the invariant, by their places in `existential_form`.
    std::map<std::uint32_t, bool> constants = {};
    std::vector<Step> steps = {};
  };

  std::vector<Variable> variables;
  Term init = kTrue;
  std::vector<Transition> transitions;
  Term constraint = kTrue;
  Term bad = kFalse;
  /// If there is one, it is the property instead, and only a `Labelling` is evidence.
  std::optional<Temporal> ctl = {};
};

}  // namespace hone
