#pragma once

#include <memory>

#include "hone/analysis/engine.h"
#include "hone/core/transition_system.h"
#include "hone/solver/solver.h"

namespace hone {

/// Interpolation-based model checking.
std::unique_ptr<Engine<TransitionSystem>> make_imc_engine(Backend& backend, const TransitionSystem& system);

}  // namespace hone
