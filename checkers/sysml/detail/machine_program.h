#pragma once

#include "hone/checkers/sysml/detail/inquiry.h"

namespace hone::sysml::detail {

/// What the engines say about sequences of any length, with any inputs and any advances of the clock.
struct Reachability {
  Answer answer = Answer::Unknown;  ///< `Unsat` is certified.
  Configuration inputs = {};
  std::vector<Event> events = {};
  std::string reason = {};
};

/// Whether the machine can be in a state, if only in passing, where `goal` holds, or, `with_faults`, take a
/// step that cannot be evaluated. The `changing` inputs may take another value between any two steps.
Reachability reach(Inquiry& inquiry, const Machine& machine, Term goal, bool with_faults,
                   std::span<const Input> changing = {});

}  // namespace hone::sysml::detail
