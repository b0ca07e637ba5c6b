#pragma once

#include "hone/core/bits/netlist.h"
#include "hone/core/passes/pass.h"

namespace hone::bits {

/// For each latch, the constant or the literal of an earlier latch that it always equals; or its own literal.
using Equalities = Lits;

/// A copy of the gates in which each latch is what it equals. `copies` gets a literal for each node.
Aig merged_gates(const Netlist& netlist, const Equalities& equalities, Lits& copies);

/// Merges the latches. The equalities must be inductive.
Transformed<Netlist, Netlist> merge_latches(const Netlist& netlist, const Equalities& equalities);

/// Keeps only what `bad` and the constraints depend on.
Transformed<Netlist, Netlist> cone_of_influence(const Netlist& netlist);

}  // namespace hone::bits
