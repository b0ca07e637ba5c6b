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

/// `known` are cubes of the old netlist.
Transformed<Netlist, Netlist> restricted(const Netlist& old, Aig aig, const Lits& copies, auto stays,
                                         std::vector<Lits> known) {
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
    for (Lits& cube : found.cubes) {
      for (Lit& lit : cube) lit = negated_if(lit_of(static_cast<Var>(latches[var_of(lit)])), is_negated(lit));
    }
    found.cubes.insert(found.cubes.end(), known.begin(), known.end());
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

}  // namespace

Aig merged_gates(const Netlist& netlist, const Equalities& equalities, Lits& copies) {
  copies.assign(netlist.aig.size(), kNoLit);
  for (std::size_t i = 0; i < equalities.size(); ++i) {
    if (equalities[i] != netlist.latches[i].lit) copies[var_of(netlist.latches[i].lit)] = equalities[i];
  }
  return copy_gates(netlist.aig, copies);
}

Transformed<Netlist, Netlist> merge_latches(const Netlist& netlist, const Equalities& equalities) {
  Lits places(netlist.aig.size());
  Bits is_merged(netlist.aig.size());
  std::vector<Lits> known;
  for (Var i = 0; i < equalities.size(); ++i) {
    const Lit own = netlist.latches[i].lit;
    places[var_of(own)] = lit_of(i);
    if (equalities[i] == own) continue;
    is_merged[var_of(own)] = true;
    if (var_of(equalities[i]) == 0) {
      known.push_back({negated_if(lit_of(i), equalities[i] == kOne)});
    } else {
      const Lit other = mapped(places, equalities[i]);
      known.insert(known.end(), {{negation(other), lit_of(i)}, {other, negation(lit_of(i))}});
    }
  }
  Lits copies;
  Aig aig = merged_gates(netlist, equalities, copies);
  return restricted(
      netlist, std::move(aig), copies, [&](Lit lit) { return !is_merged[var_of(lit)]; }, std::move(known));
}

Transformed<Netlist, Netlist> cone_of_influence(const Netlist& netlist) {
  const Influence influence(netlist);
  Lits copies(netlist.aig.size());
  for (Var var = 0; var < copies.size(); ++var) copies[var] = influence.matters(lit_of(var)) ? kNoLit : kZero;
  Aig aig = copy_gates(netlist.aig, copies);
  return restricted(netlist, std::move(aig), copies, [&](Lit lit) { return influence.matters(lit); }, {});
}

}  // namespace hone::bits
