#pragma once

#include <variant>

#include "hone/core/horn_system.h"
#include "hone/core/program.h"
#include "hone/core/threads/concurrent_program.h"
#include "hone/core/timed/network.h"
#include "hone/core/transition_system.h"

namespace hone {

/// What every input lowers to.
using Form = std::variant<Program, TransitionSystem, HornSystem, TimedNetwork, ConcurrentProgram>;

/// A counterexample or an invariant of any form.
using Evidence =
    std::variant<Run, HornSystem::Counterexample, Program::Invariant, TransitionSystem::Invariant,
                 HornSystem::Invariant, TimedNetwork::Counterexample, TimedNetwork::Invariant,
                 ConcurrentProgram::Invariant, TransitionSystem::Labelling>;

/// Whether the evidence is for `safe` rather than `unsafe`.
inline bool is_invariant(const Evidence& evidence) {
  if (const auto* labelling = std::get_if<TransitionSystem::Labelling>(&evidence)) return labelling->holds;
  return !std::holds_alternative<Run>(evidence) &&
         !std::holds_alternative<HornSystem::Counterexample>(evidence) &&
         !std::holds_alternative<TimedNetwork::Counterexample>(evidence);
}

/// Throws `std::invalid_argument` on a form that breaks its own rules: an index out of range, a repeated
/// name, an undeclared variable or an ill-sorted statement.
void require_well_formed(const Context& ctx, const Form& form);

}  // namespace hone
