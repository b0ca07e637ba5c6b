#pragma once

#include "hone/solver/solver.h"

namespace hone::detail {

/// Z3, for a few large checks over bits. It simplifies and bit-blasts each as a whole, and keeps nothing for
/// the next.
std::unique_ptr<Backend> make_z3_for_circuits(Session& session);

}  // namespace hone::detail
