#pragma once

#include <functional>

#include "hone/core/bits/netlist.h"

namespace hone::bits {

/// Runs a netlist in 64 lanes at once. The reads of memories are inputs like the others.
class Simulator {
 public:
  using Lanes = std::uint64_t;
  static constexpr Lanes kAllLanes = ~Lanes{0};

  explicit Simulator(const Netlist& netlist) : netlist_(netlist), values_(netlist.aig.size()) {}

  Lanes operator[](Lit lit) const { return values_[var_of(lit)] ^ (Lanes{0} - (lit & 1U)); }
  void set(Lit leaf, Lanes lanes) { values_[var_of(leaf)] = lanes; }
  void set_all(Lit leaf, bool value) { set(leaf, value ? kAllLanes : 0); }
  /// In the first lane.
  bool bit(Lit lit) const { return ((*this)[lit] & 1U) != 0; }
  Bits word(const Lits& lits) const;

  /// Computes the gates in [from, to).
  void evaluate(Var from = 0, Var to = UINT32_MAX);
  /// The lanes in which all constraints hold.
  Lanes allowed() const;
  /// Gives each latch its next value.
  void advance();

 private:
  const Netlist& netlist_;
  std::vector<Lanes> values_;
  std::vector<Lanes> next_;
};

/// A read of a memory, at a step of a run.
struct Access {
  std::size_t memory;
  std::size_t read;
  std::size_t time;

  auto operator<=>(const Access&) const = default;
};

struct Replay {
  bool reaches_bad = false;
  /// The reads whose inputs the run has set to something else than the memory holds; and for each, the read
  /// that had decided that cell's first contents.
  std::vector<Access> misreads;
};

/// Follows a run with true memories, and sets its contents. It is cut where it first is bad. `watch` sees
/// each step; `matters` says which of the inputs are meant as they stand. With `resets`, memories start as
/// they should.
Replay replay(const Netlist& netlist, Netlist::Counterexample& run, bool resets,
              const std::function<bool(std::size_t time, std::size_t input)>& matters,
              const std::function<void(std::size_t time, const Simulator&)>& watch = nullptr);

}  // namespace hone::bits
