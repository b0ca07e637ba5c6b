#pragma once

#include "hone/solver/sat_solver.h"
#include "hone/solver/solver.h"

namespace hone::bits {

std::unique_ptr<SatSolver> make_cadical(Session& session);
/// It rarely restarts, which finds models sooner and refutations later.
std::unique_ptr<SatSolver> make_cadical_for_models(Session& session);
/// It keeps a proof.
std::unique_ptr<SatSolver> make_proving_cadical(Session& session);
std::string cadical_version();

}  // namespace hone::bits
