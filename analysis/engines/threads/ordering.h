#pragma once

#include <functional>

#include "hone/analysis/engine.h"
#include "hone/core/threads/concurrent_program.h"
#include "hone/solver/sat_solver.h"
#include "hone/solver/solver.h"

namespace hone {

struct OrderingOptions {
  std::function<void(const std::string&)> on_progress = nullptr;  ///< As for symbolic execution.
  /// If set, it does not go beyond these rounds, and so ends.
  std::optional<std::map<LocationId, std::uint32_t>> within = {};
  std::size_t most_rounds = 0;  ///< For a loop that has no bound of its own. 0 for none.
};

/// Bounded model checking of threads by ordering consistency, under the program's memory model. The solvers
/// must keep a proof, and the program must outlive it.
std::unique_ptr<Engine<ConcurrentProgram>> make_ordering_engine(Session& session,
                                                                const ConcurrentProgram& program,
                                                                OrderingOptions options,
                                                                bits::MakeSatSolver make_solver);

}  // namespace hone
