#pragma once

#include <memory>

#include "hone/analysis/engine.h"
#include "hone/core/program.h"
#include "hone/solver/solver.h"

namespace hone {

struct BoundedOptions {
  /// Try k-induction at each depth. Without it, a proof is found only if all runs end.
  bool induction = false;
  /// Strengthen a proof to an invariant that needs no unrolling. That can take far longer than finding it.
  bool plain_invariant = false;
  /// Give up rather than unroll further. 0 means no limit.
  std::size_t max_depth = 0;
};

/// Bounded model checking and k-induction, on a result of `to_blocks`.
std::unique_ptr<Engine<Program>> make_bounded_engine(Backend& backend, const Program& blocks,
                                                     BoundedOptions options = {});

}  // namespace hone
