#pragma once

#include <span>

#include "hone/core/bits/netlist.h"
#include "hone/core/budget.h"

namespace hone::bits {

/// Lists of literals, stored in a row.
class Lists {
 public:
  std::size_t size() const { return starts_.size() - 1; }
  std::span<const Lit> operator[](std::size_t i) const {
    return {items_.data() + starts_[i], items_.data() + starts_[i + 1]};
  }
  void add(std::span<const Lit> list) {
    items_.insert(items_.end(), list.begin(), list.end());
    starts_.push_back(static_cast<std::uint32_t>(items_.size()));
  }

 private:
  Lits items_;
  std::vector<std::uint32_t> starts_{0};
};

/// A netlist as clauses. Its variables are the constant, the latches, the inputs, and then gates, each of
/// which is a function of earlier variables.
struct Cnf : Pins {
  /// With `is_compact`, a gate stands for several of the graph's, chosen so that there are few clauses.
  /// `signals` are gates that count as state, like the latches.
  Cnf(const Pins& pins, const Aig& aig, bool is_compact, const Budget& budget,
      const std::vector<Latch>& signals = {});

  std::size_t size() const { return operands.size(); }
  bool is_latch(Var var) const { return var > 0 && var <= latches.size(); }
  bool is_input(Var var) const { return var > latches.size() && var <= latches.size() + inputs.size(); }
  bool is_state(Var var) const { return var < states.size() && states[var].lit != kZero; }
  /// For a literal of a latch or a signal.
  const Latch& latch(Lit lit) const { return states[var_of(lit)]; }
  /// For such a literal, that it holds in the next state.
  Lit next(Lit lit) const { return negated_if(latch(lit).next, is_negated(lit)); }

  std::vector<Latch> states;                ///< By variable, up to the last latch or signal.
  std::vector<Var> nodes;                   ///< Of each variable, in the graph.
  Lists operands;                           ///< Of each variable, as positive literals.
  Lists clauses;                            ///< Each starts with a literal of the gate that it defines.
  std::vector<std::uint32_t> first_clause;  ///< Of each variable, and of the one after the last.
};

}  // namespace hone::bits
