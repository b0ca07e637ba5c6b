#include "hone/core/bits/reduce.h"

#include <numeric>

namespace hone::bits {
namespace {

using Places = std::vector<std::size_t>;

/// `copies` says what to do with each node: keep it for `kNoLit`, or else put that literal of the old graph.
Aig copy_gates(const Aig& old, Lits& copies) {
  Aig aig;
  copies[0] = kZero;
  for (Var var = 1; var < old.size(); ++var) {
    if (copies[var] != kNoLit) {
      copies[var] = mapped(copies, copies[var]);
    } else if (old.is_gate(var)) {
      copies[var] = aig.both(mapped(copies, old.gate(var).left), mapped(copies, old.gate(var).right));
    } else {
      copies[var] = aig.leaf();
    }
  }
  return aig;
}

/// Returns the old places of those that stay.
template <class Item>
Places keep(std::vector<Item>& items, auto stays) {
  Places places;
  std::vector<Item> kept;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (!stays(i)) continue;
    places.push_back(i);
    kept.push_back(std::move(items[i]));
  }
  items = std::move(kept);
  return places;
}

template <class Items>
Items spread(const Items& few, const Places& places, Items all) {
  for (std::size_t i = 0; i < places.size(); ++i) all[places[i]] = few[i];
  return all;
}

void change_each_literal(Netlist::Invariant& invariant, auto change) {
  for (Lits& cube : invariant.cubes) std::ranges::transform(cube, cube.begin(), change);
  for (Aig::Gate& gate : invariant.gates) gate = {change(gate.left), change(gate.right)};
}

/// `known` is about the old netlist.
Transformed<Netlist, Netlist> restricted(const Netlist& old, Aig aig, const Lits& copies, auto stays,
                                         Netlist::Invariant known) {
  Netlist netlist{static_cast<const Pins&>(old), std::move(aig)};
  const Places inputs = keep(netlist.inputs, [&](std::size_t i) { return stays(old.inputs[i]); });
  const Places latches = keep(netlist.latches, [&](std::size_t i) { return stays(old.latches[i].lit); });
  for (Memory& memory : netlist.memories)
    std::erase_if(memory.reads, [&](const Memory::Read& read) { return !stays(read.value[0]); });
  const Places memories =
      keep(netlist.memories, [&](std::size_t i) { return !netlist.memories[i].reads.empty(); });
  netlist.change_each_literal([&](Lit lit) { return mapped(copies, lit); });
  std::erase(netlist.constraints, kOne);

  Bits resets;
  for (const Latch& latch : old.latches) resets.push_back(latch.reset.value_or(false));
  const auto lift_run = [=, input_count = old.inputs.size(),
                         memory_count = old.memories.size()](const Netlist::Counterexample& found) {
    Netlist::Counterexample run{spread(found.start, latches, resets),
                                {},
                                spread(found.contents, memories, std::vector<Contents>(memory_count))};
    for (const Bits& step : found.inputs) run.inputs.push_back(spread(step, inputs, Bits(input_count)));
    return run;
  };
  const auto lift_invariant = [latches, known = std::move(known)](Netlist::Invariant found,
                                                                  const Interpolate& /*interpolate*/) {
    change_each_literal(found, [&](Lit lit) {
      const bool is_gate = var_of(lit) >= Netlist::Invariant::kFirstGate;
      return negated_if(
          lit_of(static_cast<Var>(is_gate ? var_of(lit) + known.gates.size() : latches[var_of(lit)])),
          is_negated(lit));
    });
    found.cubes.insert(found.cubes.end(), known.cubes.begin(), known.cubes.end());
    found.gates.insert(found.gates.begin(), known.gates.begin(), known.gates.end());
    return found;
  };
  return {std::move(netlist), {lift_run, lift_invariant}};
}

class Influence {
 public:
  explicit Influence(const Netlist& netlist)
      : netlist_(netlist), matters_(netlist.aig.size()), next_(netlist.aig.size()) {
    for (const Latch& latch : netlist.latches) next_[var_of(latch.lit)] = latch.next;
    add(netlist.constraints);
    add({netlist.bad});
    for (std::size_t before = 0; std::exchange(before, count_) != count_;) {
      for (const Memory& memory : netlist.memories) add(memory);
    }
  }

  bool matters(Lit lit) const { return matters_[var_of(lit)]; }

 private:
  void add(Lits open) {
    while (!open.empty()) {
      const Var var = var_of(open.back());
      open.pop_back();
      if (matters_[var]) continue;
      matters_[var] = true;
      ++count_;
      open.insert(open.end(), {netlist_.aig.gate(var).left, netlist_.aig.gate(var).right, next_[var]});
    }
  }

  void add(const Memory& memory) {
    bool is_read = false;
    for (const auto& [index, value] : memory.reads) {
      if (std::ranges::none_of(value, [&](Lit bit) { return matters(bit); })) continue;
      is_read = true;
      add(index);
      add(value);
    }
    for (const auto& [enable, index, value] :
         std::span(memory.writes).first(is_read ? memory.writes.size() : 0)) {
      add(Lits{enable});
      add(index);
      add(value);
    }
  }

  const Netlist& netlist_;
  Bits matters_;
  Lits next_;
  std::size_t count_ = 0;
};

/// Says that the nodes equal what they are merged with.
Netlist::Invariant claims_of(const Netlist& netlist, const Equalities& equalities) {
  const Aig& aig = netlist.aig;
  const auto operands_of = [&](Var var) {
    return std::minmax({mapped(equalities, aig.gate(var).left), mapped(equalities, aig.gate(var).right)});
  };
  // Gates that are alike once their operands are merged need no claim.
  const auto is_claimed = [&](Var var) {
    const Lit equal = equalities[var];
    return equal != lit_of(var) &&
           (!aig.is_gate(var) || is_negated(equal) || operands_of(var) != operands_of(var_of(equal)));
  };
  Bits is_needed(aig.size());
  for (auto var = static_cast<Var>(aig.size()); var-- > 0;) {
    if (is_claimed(var)) is_needed[var] = is_needed[var_of(equalities[var])] = true;
    if (!is_needed[var] || !aig.is_gate(var)) continue;
    const auto [left, right] = operands_of(var);
    is_needed[var_of(left)] = is_needed[var_of(right)] = true;
  }
  Netlist::Invariant claims;
  Lits places(aig.size());
  for (Var i = 0; i < netlist.latches.size(); ++i) places[var_of(netlist.latches[i].lit)] = lit_of(i);
  const auto operand = [&](Lit lit) {
    const Lit equal = mapped(equalities, lit);
    return mapped(places, var_of(equal) == 0 ? lit : equal);
  };
  for (Var var = 1; var < aig.size(); ++var) {
    if (is_needed[var] && aig.is_gate(var)) {
      places[var] = lit_of(Netlist::Invariant::kFirstGate + static_cast<Var>(claims.gates.size()));
      claims.gates.push_back({operand(aig.gate(var).left), operand(aig.gate(var).right)});
    }
    if (!is_claimed(var)) continue;
    const Lit own = places[var];
    if (var_of(equalities[var]) == 0) {
      claims.cubes.push_back({negated_if(own, equalities[var] == kOne)});
    } else {
      const Lit other = mapped(places, equalities[var]);
      claims.cubes.insert(claims.cubes.end(), {{negation(other), own}, {other, negation(own)}});
    }
  }
  return claims;
}

Transformed<Netlist, Netlist> merged(const Netlist& netlist, const Equalities& equalities,
                                     Netlist::Invariant known) {
  Lits copies = equalities;
  for (Var var = 0; var < copies.size(); ++var)
    copies[var] = copies[var] == lit_of(var) ? kNoLit : copies[var];
  Aig aig = copy_gates(netlist.aig, copies);
  return restricted(
      netlist, std::move(aig), copies, [&](Lit lit) { return mapped(equalities, lit) == lit; },
      std::move(known));
}

}  // namespace

Transformed<Netlist, Netlist> merge_signals(const Netlist& netlist, const Equalities& equalities) {
  return merged(netlist, equalities, claims_of(netlist, equalities));
}

Transformed<Netlist, Netlist> merge_gates(const Netlist& netlist, const Equalities& equalities) {
  return merged(netlist, equalities, {});
}

Transformed<Netlist, Netlist> cone_of_influence(const Netlist& netlist) {
  const Influence influence(netlist);
  Lits copies(netlist.aig.size());
  for (Var var = 0; var < copies.size(); ++var) copies[var] = influence.matters(lit_of(var)) ? kNoLit : kZero;
  Aig aig = copy_gates(netlist.aig, copies);
  return restricted(netlist, std::move(aig), copies, [&](Lit lit) { return influence.matters(lit); }, {});
}

}  // namespace hone::bits
