#pragma once

#include <memory>

#include "hone/solver/solver.h"

namespace hone {

/// The Z3 back end, in `hone::z3`. Its first check starts a thread that watches the budget, and turns off
/// Z3's process-wide `model.compact`, which would double the cost of every model.
std::unique_ptr<Backend> make_z3(Session& session);

}  // namespace hone
