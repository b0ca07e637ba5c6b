#pragma once

#include "hone/core/budget.h"
#include "hone/core/passes/pass.h"
#include "hone/core/program.h"

namespace hone {

/// Extends an invariant at cut points to one at every location, which each single edge preserves.
/// Where `interpolate` fails, a formula is quantified instead.
Program::Invariant complete_invariant(Context& ctx, const Program& program, Program::Invariant invariant,
                                      const Interpolate& interpolate, const Budget& budget);

}  // namespace hone
