#pragma once

#include <memory>

#include "hone/analysis/engine.h"
#include "hone/core/program.h"
#include "hone/solver/solver.h"

namespace hone {

/// Finds counterexamples of up to millions of steps, by taking many rounds of a loop at once. They have
/// repetitions, which few lifts take, so it works on a program that no pass has changed. It proves nothing.
/// It unrolls at most `max_depth` edges or whole loops, unless that is 0.
std::unique_ptr<Engine<Program>> make_acceleration_engine(Backend& backend, const Program& program,
                                                          std::size_t max_depth = 0);

}  // namespace hone
