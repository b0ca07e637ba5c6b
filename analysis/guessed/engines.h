#pragma once

#include <cstdint>
#include <memory>

#include "hone/analysis/engine.h"
#include "hone/core/program.h"
#include "hone/solver/solver.h"

// Each of these looks for one kind of invariant, and soon gives up on a program that needs another. The
// program must outlive them, and `blocks` is a result of `to_blocks`.
namespace hone {

/// Guesses polynomial equations from runs, and keeps those that are inductive.
std::unique_ptr<Engine<Program>> make_polynomial_engine(Backend& backend, const Program& blocks,
                                                        std::uint64_t seed);

/// Finds bounds on floats by interval arithmetic, and splits intervals until they exclude each failure.
std::unique_ptr<Engine<Program>> make_float_range_engine(Session& session, const Program& blocks);

/// Lists boxes of states, in which control variables have their values and numbers have ranges.
std::unique_ptr<Engine<Program>> make_box_engine(Backend& backend, const Program& program);

/// Learns what holds of all cells of linked structures, from runs and from steps that break the claims so
/// far.
std::unique_ptr<Engine<Program>> make_shape_engine(Backend& backend, const Program& blocks,
                                                   std::uint64_t seed);

}  // namespace hone
