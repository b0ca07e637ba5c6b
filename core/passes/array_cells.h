#pragma once

#include "hone/core/passes/horn_passes.h"

namespace hone {

/// Abstracts the arrays of a result of `normalise`: instead of them, a predicate gets an offset and the
/// element that each of them has there (Monniaux and Gonnord, SAS 2016). A model of the result lifts to one
/// that is quantified over all offsets. Large bounds become symbols. A derivation may be spurious, and
/// lifting it throws `Unsupported`.
HornPass abstract_arrays(Context& ctx, const HornSystem& system, const Budget& budget);

}  // namespace hone
