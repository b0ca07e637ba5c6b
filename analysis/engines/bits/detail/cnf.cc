#include "hone/analysis/engines/bits/detail/cnf.h"

#include <algorithm>

#include "hone/analysis/engines/bits/detail/cuts.h"

namespace hone::bits {
namespace {

/// A product that sets the gate gives a clause, and so does one that clears it.
void define(Cnf& cnf, const Cut& cut, const Lits& numbers, Covers& covers) {
  const Lit own = lit_of(static_cast<Var>(cnf.size()));
  Lits clause;
  for (const bool value : {true, false}) {
    for (const Covers::Product product : covers.of(value ? cut.table : ~cut.table)) {
      clause = {negated_if(own, !value)};
      for (std::size_t i = 0; i < cut.size; ++i) {
        if (((product.ones | product.zeros) >> i) % 2 == 1)
          clause.push_back(negated_if(numbers[cut.leaves[i]], (product.ones >> i) % 2 == 1));
      }
      cnf.clauses.add(clause);
    }
  }
  clause.clear();
  for (const Var leaf : std::span(cut.leaves).first(cut.size)) clause.push_back(numbers[leaf]);
  cnf.operands.add(clause);
  cnf.first_clause.push_back(static_cast<std::uint32_t>(cnf.clauses.size()));
}

}  // namespace

Cnf::Cnf(const Pins& pins, const Aig& aig, bool is_compact, const Budget& budget,
         const std::vector<Latch>& signals)
    : Pins(pins) {
  Lits roots;
  change_each_literal([&](Lit lit) { return roots.emplace_back(lit); });
  for (const Latch& signal : signals) roots.insert(roots.end(), {signal.lit, signal.next});
  Covers covers;
  const std::vector<Cut> cuts = choose_cuts(aig, roots, is_compact, covers, budget);
  Bits is_needed(aig.size());
  for (const Lit root : roots) is_needed[var_of(root)] = true;
  for (auto var = static_cast<Var>(aig.size()); var-- > 0;) {
    for (std::size_t i = 0; is_needed[var] && i < cuts[var].size; ++i) is_needed[cuts[var].leaves[i]] = true;
  }

  Lits numbers(aig.size());
  const auto add_leaf = [&](Lit leaf) {
    numbers[var_of(leaf)] = lit_of(static_cast<Var>(size()));
    nodes.push_back(var_of(leaf));
    operands.add({});
  };
  add_leaf(kZero);
  for (const Latch& latch : latches) add_leaf(latch.lit);
  for (const Lit input : inputs) add_leaf(input);
  first_clause.resize(size() + 1);
  for (Var var = 0; var < aig.size(); ++var) {
    if (!is_needed[var] || !aig.is_gate(var)) continue;
    numbers[var] = lit_of(static_cast<Var>(size()));
    nodes.push_back(var);
    define(*this, cuts[var], numbers, covers);
  }
  change_each_literal([&](Lit lit) { return mapped(numbers, lit); });
  states.resize(1);
  states.insert(states.end(), latches.begin(), latches.end());
  for (const Latch& signal : signals) {
    const Lit own = mapped(numbers, signal.lit);
    states.resize(std::max<std::size_t>(states.size(), var_of(own) + 1));
    states[var_of(own)] = {own, mapped(numbers, signal.next), signal.reset};
  }
}

}  // namespace hone::bits
