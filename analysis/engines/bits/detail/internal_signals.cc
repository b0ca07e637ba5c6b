#include "hone/analysis/engines/bits/detail/internal_signals.h"

namespace hone::bits {

std::vector<Latch> add_internal_signals(Netlist& netlist, const Budget& budget) {
  Aig& aig = netlist.aig;
  const Cnf cnf(netlist, aig, true, budget);
  const auto size = static_cast<Var>(aig.size());
  // Each has `kNoLit` where a node has no such value.
  Lits next(size, kNoLit);
  Lits reset(size, kNoLit);
  for (const Latch& latch : netlist.latches) {
    next[var_of(latch.lit)] = latch.next;
    if (latch.reset) reset[var_of(latch.lit)] = *latch.reset ? kOne : kZero;
  }
  const auto in = [](const Lits& table, Lit lit) {
    return table[var_of(lit)] == kNoLit ? kNoLit : mapped(table, lit);
  };
  for (Var var = 1; var < size && aig.size() < Aig::kMaxSize; ++var) {
    const auto [left, right] = aig.gate(var);
    if (!aig.is_gate(var) || in(next, left) == kNoLit || in(next, right) == kNoLit) continue;
    next[var] = aig.both(in(next, left), in(next, right));
    const auto [low, high] = std::minmax({in(reset, left), in(reset, right)});
    reset[var] = low == kZero ? kZero : high;
  }
  std::vector<Latch> signals;
  for (const Var node : cnf.nodes) {
    if (aig.is_gate(node) && reset[node] != kNoLit)
      signals.push_back({lit_of(node), next[node], reset[node] == kOne});
  }
  return signals;
}

Netlist::Invariant invariant_of(std::vector<Lits> cubes, const Cnf& cnf, const Netlist& netlist) {
  const Aig& aig = netlist.aig;
  Bits is_needed(aig.size());
  for (const Lits& cube : cubes) {
    for (const Lit lit : cube) is_needed[cnf.nodes[var_of(lit)]] = true;
  }
  for (auto var = static_cast<Var>(aig.size()); var-- > 0;) {
    if (is_needed[var]) is_needed[var_of(aig.gate(var).left)] = is_needed[var_of(aig.gate(var).right)] = true;
  }
  Netlist::Invariant invariant{std::move(cubes)};
  Lits places(aig.size());
  for (Var i = 0; i < netlist.latches.size(); ++i) places[var_of(netlist.latches[i].lit)] = lit_of(i);
  for (Var var = 1; var < aig.size(); ++var) {
    if (!is_needed[var] || !aig.is_gate(var)) continue;
    places[var] = lit_of(Netlist::Invariant::kFirstGate + static_cast<Var>(invariant.gates.size()));
    invariant.gates.push_back({mapped(places, aig.gate(var).left), mapped(places, aig.gate(var).right)});
  }
  for (Lits& cube : invariant.cubes) {
    for (Lit& lit : cube) lit = negated_if(places[cnf.nodes[var_of(lit)]], is_negated(lit));
  }
  return invariant;
}

}  // namespace hone::bits
