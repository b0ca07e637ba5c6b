#pragma once

#include <memory>

#include "hone/analysis/engine.h"
#include "hone/core/transition_system.h"
#include "hone/solver/solver.h"

/// For a system that is a Petri net; they throw `Unsupported` on any other. The system must outlive them.
namespace hone::nets {

std::unique_ptr<Engine<TransitionSystem>> make_walk_engine(Session& session, const TransitionSystem& system,
                                                           std::uint64_t seed);
std::unique_ptr<Engine<TransitionSystem>> make_state_equation_engine(Backend& backend,
                                                                     const TransitionSystem& system,
                                                                     std::uint64_t seed);

}  // namespace hone::nets
