#pragma once

#include "hone/analysis/engine.h"
#include "hone/core/threads/concurrent_program.h"
#include "hone/solver/solver.h"

namespace hone {

/// Runs the threads on random inputs, under random schedules. It finds only failures. Throws `Unsupported` on
/// a memory model. The program must outlive it.
std::unique_ptr<Engine<ConcurrentProgram>> make_scheduling_engine(Session& session,
                                                                  const ConcurrentProgram& program,
                                                                  std::uint64_t seed);

}  // namespace hone
