#pragma once

#include "hone/core/budget.h"
#include "hone/core/horn_system.h"
#include "hone/core/threads/concurrent_program.h"

namespace hone::threads {

/// Clauses whose solution proves the program safe for any number of instances of its threads (Flanagan and
/// Qadeer, SPIN 2003). Each location has a predicate over the shared variables and those of its own thread,
/// and each thread has one for what its steps do to the shared variables. A derivation of `false` says
/// nothing. Throws `Unsupported` on a memory model.
HornSystem modular_clauses(Context& ctx, const ConcurrentProgram& program, const Budget& budget);

/// Over the parameters of these clauses. Nothing if it does not fit them.
std::optional<HornSystem::Invariant> as_solution(Context& ctx, const HornSystem& clauses,
                                                 const ConcurrentProgram::Modular& proof);

}  // namespace hone::threads
