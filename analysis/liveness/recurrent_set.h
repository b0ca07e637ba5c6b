#pragma once

#include "hone/core/round.h"
#include "hone/solver/solver.h"

namespace hone {

/// A formula that holds before the round, and from whose states the round, with the same choices, can be
/// taken and leads to such a state again.
std::optional<Term> find_recurrent_set(Backend& backend, const Round& round);

}  // namespace hone
