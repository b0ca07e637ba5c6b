#pragma once

#include <memory>

#include "hone/analysis/engine.h"
#include "hone/analysis/engines/bits/options.h"
#include "hone/analysis/lemmas.h"
#include "hone/core/bits/reduce.h"
#include "hone/solver/sat_solver.h"
#include "hone/solver/solver.h"

/// The engines that check netlists. The session outlives each.
namespace hone::bits {

std::unique_ptr<Engine<Netlist>> make_ic3(Session& session, Netlist netlist, const BitOptions& options,
                                          MakeSatSolver general_solver, Lemmas lemmas = {});

/// Bounded model checking, and with `inducts` k-induction. A `max_depth` of 0 is no limit.
std::unique_ptr<Engine<Netlist>> make_bounded(Session& session, Netlist netlist, bool inducts,
                                              std::size_t max_depth, const MakeSatSolver& make_solver);

/// Random simulation, which soon gives up.
std::unique_ptr<Engine<Netlist>> make_random(Session& session, Netlist netlist, std::uint64_t seed);

/// The latches that are constant, or equal or opposite to another, by induction; `with_gates` adds the
/// functions of latches that equal a latch. If that proves too costly, only those for which the structure
/// shows it.
Equalities find_equalities(Session& session, const Netlist& netlist, bool with_gates = false);
/// Gates that equal an earlier node for all values of the leaves, as far as a short search shows.
Equalities find_equal_gates(Session& session, const Netlist& netlist);

}  // namespace hone::bits
