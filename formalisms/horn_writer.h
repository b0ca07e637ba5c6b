#pragma once

#include <string>

#include "hone/core/budget.h"
#include "hone/core/form.h"

namespace hone {

/// Any form as Horn clauses in the SMT-LIB of CHC-COMP, which are satisfiable exactly if the form is safe.
/// Throws `Unsupported` on what they cannot express, such as a query about deadlock.
std::string write_horn(Context& ctx, const Form& form, const Budget& budget);

/// The invariant of a system that was read from SMT-LIB, as a response to `get-model`: a `define-fun` for
/// each predicate, under its own name.
std::string write_horn_model(Context& ctx, const HornSystem& system, const HornSystem::Invariant& invariant);

}  // namespace hone
