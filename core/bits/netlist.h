#pragma once

#include <map>
#include <optional>
#include <vector>

#include "hone/core/bits/aig.h"

namespace hone::bits {

using Bits = std::vector<bool>;
using Contents = std::map<Bits, Bits>;

struct Latch {
  Lit lit;
  Lit next = kZero;
  std::optional<bool> reset = {};
};

/// An array that is too large to become latches. A read gives fresh inputs, so an engine that ignores
/// memories checks an abstraction without the axioms of arrays.
struct Memory {
  struct Read {
    Lits index;
    Lits value;  ///< Inputs, which come after the index in the graph.
  };
  struct Write {
    Lit enable;
    Lits index;  ///< Empty if it writes every cell.
    Lits value;
  };

  std::vector<Read> reads;
  std::vector<Write> writes;  ///< At the end of each step, in this order.
  Contents reset_cells;
  std::optional<Bits> reset_fill;  ///< For the other cells.
};

/// What a circuit has besides its gates.
struct Pins {
  Lits inputs;
  std::vector<Latch> latches;
  Lits constraints;  ///< They hold in every step of a run, the last one too.
  Lit bad = kZero;
  std::vector<Memory> memories;

  template <class Change>
  void change_each_literal(Change change) {
    const auto change_all = [&](Lits& lits) {
      for (Lit& lit : lits) lit = change(lit);
    };
    change_all(inputs);
    change_all(constraints);
    bad = change(bad);
    for (Latch& latch : latches) latch = {change(latch.lit), change(latch.next), latch.reset};
    for (Memory& memory : memories) {
      for (Memory::Read& read : memory.reads) {
        change_all(read.index);
        change_all(read.value);
      }
      for (Memory::Write& write : memory.writes) {
        write.enable = change(write.enable);
        change_all(write.index);
        change_all(write.value);
      }
    }
  }
};

/// The form that the bit-level engines check.
struct Netlist : Pins {
  struct Counterexample {
    Bits start;                      ///< For each latch.
    std::vector<Bits> inputs;        ///< For each state of the run.
    std::vector<Contents> contents;  ///< For each memory: the cells that are read before they are set.
  };
  struct Invariant {
    /// A variable below this is the place of a latch. From here on, it is one of `gates`.
    static constexpr Var kFirstGate = Aig::kMaxSize;

    /// No reachable state is in one of these.
    std::vector<Lits> cubes = {};
    /// If not 0, the cubes are inductive but do not exclude `bad`. That follows by induction over so many
    /// steps.
    std::uint32_t depth = 0;
    std::vector<Aig::Gate> gates = {};  ///< Each comes after its operands.
    bool runs_end = false;              ///< The induction is that no run takes `depth` steps.
  };

  Aig aig;
};

}  // namespace hone::bits
