#pragma once

#include <memory>

#include "hone/analysis/engine.h"
#include "hone/core/transition_system.h"
#include "hone/solver/solver.h"

namespace hone {

/// Interpolation-based model checking. It unrolls at most `max_depth` steps, unless that is 0.
std::unique_ptr<Engine<TransitionSystem>> make_imc_engine(Backend& backend, const TransitionSystem& system,
                                                          std::size_t max_depth = 0);

}  // namespace hone
