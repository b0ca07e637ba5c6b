#pragma once

#include "hone/analysis/engines/bits/detail/cnf.h"

/// Lemmas over internal signals, after Dureja, Gurfinkel, Ivrii and Vizel: one literal for a comparison of
/// two registers can stand for exponentially many lemmas over their bits.
namespace hone::bits {

/// The gates of the netlist's clauses that depend on latches alone, and have one value in all initial states.
/// Adds the gates for their values in the next state.
std::vector<Latch> add_internal_signals(Netlist& netlist, const Budget& budget);

/// The cubes are over the latches and signals of `cnf`, which was made of `netlist`.
Netlist::Invariant invariant_of(std::vector<Lits> cubes, const Cnf& cnf, const Netlist& netlist);

}  // namespace hone::bits
