#pragma once

#include <memory>
#include <variant>

#include "hone/core/horn_system.h"
#include "hone/solver/solver.h"

namespace hone {

/// The Z3 back end, in `hone::z3`. Its first check starts a thread that watches the budget, and turns off
/// Z3's process-wide `model.compact`, which would double the cost of every model.
std::unique_ptr<Backend> make_z3(Session& session);

/// Hands the whole system to Z3's Horn engine, for a definition of every predicate or a complete derivation.
/// Like any engine's, the answer is yet to be certified. Throws `Interrupted` when the budget ends, and
/// `Unsupported` if the system has constants, its theories do not suit, or Spacer gives no usable answer.
std::variant<HornSystem::Invariant, HornSystem::Counterexample> solve_with_spacer(Session& session,
                                                                                  const HornSystem& system);

}  // namespace hone
