#pragma once

#include <vector>

#include "hone/analysis/refinement/trace_checker.h"
#include "hone/solver/interpolation.h"

/// Ways to explain a spurious path. All but the binary ones and `unsat_core` give an inductive sequence:
/// each state with its hint and step implies the next hint, and the last hint is `false`.
namespace hone::refuters {

/// Where a sequence of interpolants starts.
enum class Anchor : std::uint8_t {
  Start,  ///< At the first state, ignoring what later states know. The most general, as a rule.
  Pivot,  ///< At a late state from which the rest is already infeasible. Cheap on long paths.
};

Refuter sequence_interpolation(Interpolator interpolator, Anchor anchor = Anchor::Start);
/// One interpolant, at the last state that the path really reaches: why its next step is impossible.
Refuter forward_interpolation(Interpolator interpolator);
/// One interpolant, at the first state from which the error is really reachable: why it is not entered so.
Refuter backward_interpolation(Interpolator interpolator);

/// No formulas, only the variables of a minimal contradictory part of the path.
Refuter unsat_core(Backend& backend);
/// At each state, the part of the weakest precondition of the rest that the path so far contradicts.
/// It needs no interpolation, so it suits bit-vectors and floats.
Refuter core_of_preconditions(Backend& backend);

struct NewtonOptions {
  bool forward = true;         ///< Strongest postconditions, or else weakest preconditions.
  bool relevant_only = false;  ///< Leave out the statements that are not in an unsatisfiable core.
  bool live_only = false;      ///< Leave out the variables that the other side of the path does not use.

  bool operator==(const NewtonOptions&) const = default;
};
Refuter newton(Backend& backend, NewtonOptions options);

/// The answer of the first refuter that has one.
Refuter first_of(std::vector<Refuter> refuters);

}  // namespace hone::refuters
