#pragma once

#include <functional>
#include <memory>

#include "hone/analysis/engine.h"
#include "hone/core/program.h"
#include "hone/solver/sat_solver.h"
#include "hone/solver/solver.h"

namespace hone {

struct SymexOptions {
  /// Told how far the search has got, as in `no failure within 12 rounds of the loop at json.c:140`.
  std::function<void(const std::string&)> on_progress = nullptr;
  /// If set, it does not go beyond these bounds, and so ends.
  std::optional<Unwinding> within = {};
  /// For a loop that has no bound of its own. 0 for none.
  std::size_t most_rounds = 0;
};

/// Symbolic execution into one SAT problem, for programs over machine words whose statements are relations.
/// It finds the bound of each loop by itself. The solvers must keep a proof, and the program must outlive it.
std::unique_ptr<Engine<Program>> make_symex_engine(Session& session, const Program& program,
                                                   SymexOptions options, bits::MakeSatSolver make_solver);

}  // namespace hone
