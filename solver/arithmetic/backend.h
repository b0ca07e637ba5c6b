#pragma once

#include <memory>

#include "hone/solver/solver.h"

namespace hone {

/// hone's own solver for Booleans, enumerations, linear arithmetic and arrays over integers, which is made
/// for many small and similar checks. Those of other theories, and those that it cannot finish, go to the
/// other back end.
std::unique_ptr<Backend> make_simplex(std::unique_ptr<Backend> other);

}  // namespace hone
