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

/// A search by stubborn sets. No lift takes its proof, so the system must be the model as it was read.
std::unique_ptr<Engine<TransitionSystem>> make_stubborn_engine(Session& session,
                                                               const TransitionSystem& system);

}  // namespace hone::nets
