#pragma once

#include <random>

#include "hone/analysis/engines/bits/detail/classes.h"
#include "hone/analysis/engines/bits/detail/cone_solver.h"
#include "hone/analysis/engines/bits/detail/simulator.h"

namespace hone::bits {

/// Asks a solver whether the members of classes equal their leaders, in a speculative copy.
class Comparisons {
 public:
  /// `pins` has the leaves of `aig`, and what is assumed of them as constraints.
  Comparisons(const Pins& pins, const Aig& aig, const Classes& classes, const Classes::Copy& copy,
              const Budget& budget);

  /// Nothing if that is too hard to tell.
  std::optional<bool> differs(Var member);
  /// After a difference: a leaf of the solver's model, which is random where that leaves it open.
  Simulator::Lanes latch(std::size_t place) { return lanes_of(cnf_.latches[place].lit); }
  Simulator::Lanes input(std::size_t place) { return lanes_of(cnf_.inputs[place]); }
  /// In gates and assignments.
  std::uint64_t work() const { return (60 * gates_) + (8 * solver_.work()); }

 private:
  Pins with_pairs(Pins pins, const Classes& classes, const Classes::Copy& copy);
  Simulator::Lanes lanes_of(Lit lit);

  absl::flat_hash_map<Var, std::size_t> pairs_;  ///< Where a member and its leader are among the constraints.
  std::size_t gates_;
  Cnf cnf_;
  ConeSolver solver_;
  std::mt19937_64 random_;
};

}  // namespace hone::bits
