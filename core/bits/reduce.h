#pragma once

#include "hone/core/bits/netlist.h"
#include "hone/core/passes/pass.h"

namespace hone::bits {

/// For each node, the constant or the literal of an earlier node that it always equals; or its own literal.
using Equalities = Lits;

/// The equalities must be inductive, and about latches and functions of them.
Transformed<Netlist, Netlist> merge_signals(const Netlist& netlist, const Equalities& equalities);
/// The equalities must be about gates, and hold for all values of the leaves.
Transformed<Netlist, Netlist> merge_gates(const Netlist& netlist, const Equalities& equalities);

/// Keeps only what `bad` and the constraints depend on.
Transformed<Netlist, Netlist> cone_of_influence(const Netlist& netlist);

}  // namespace hone::bits
