#pragma once

#include <cstdint>
#include <memory>

#include "hone/analysis/engine.h"
#include "hone/core/program.h"
#include "hone/solver/solver.h"

namespace hone {

struct SimulationOptions {
  std::uint64_t seed = 0;
  std::size_t max_depth = 0;  ///< The most steps of a walk; 0 leaves that to the engine.
  bool repetitions = true;    ///< Whether the counterexample may have them. Without, runs stay shorter.
};

/// Runs a program on edge values and random ones, without a solver. It proves nothing, and gives up once it
/// has long found nothing new.
std::unique_ptr<Engine<Program>> make_simulation_engine(Session& session, const Program& program,
                                                        const SimulationOptions& options = {});

}  // namespace hone
