#pragma once

#include <functional>
#include <memory>

#include "hone/analysis/engine.h"
#include "hone/core/program.h"
#include "hone/solver/solver.h"

namespace hone {

class InvariantSearch;

/// Where engines on one program keep the search for its facts, so that it is done once. It starts empty.
using SharedGuesses = std::shared_ptr<InvariantSearch>;

/// Makes an engine for a program of relations, which outlives it.
using EngineMaker = std::function<std::unique_ptr<Engine<Program>>(const Program& blocks)>;

/// An engine that first proves cheap facts at each location of `blocks`, a result of `to_blocks`: affine
/// equations, bounds, congruences and constants. Then it runs another on a program whose edges assume them.
/// Interpolation tends to count through loops where one such fact would do.
std::unique_ptr<Engine<Program>> with_guessed_invariants(Backend& backend, Program blocks, EngineMaker make,
                                                         SharedGuesses* shared = nullptr);

}  // namespace hone
