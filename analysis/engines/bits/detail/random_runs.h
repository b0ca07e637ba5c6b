#pragma once

#include <random>

#include "hone/analysis/engines/bits/detail/simulator.h"

namespace hone::bits {

/// 64 random runs from the start. The same seed gives the same runs.
class RandomRuns {
 public:
  using Lanes = Simulator::Lanes;

  RandomRuns(const Netlist& netlist, std::uint64_t seed);

  Simulator& simulator() { return simulator_; }
  /// The lanes in which the constraints have held so far.
  Lanes alive() const { return alive_; }

  /// Picks the inputs of this step. A lane that breaks a constraint gets a few more tries.
  void evaluate();

  std::uint64_t work = 0;

 private:
  struct Mood {
    Lanes still;
    Lanes level;
  };

  static constexpr std::size_t kGroups = 64;

  void find_cones();
  /// Picks again only the inputs that the broken constraints depend on.
  void repair();

  const Netlist& netlist_;
  Simulator simulator_;
  std::mt19937_64 random_;
  std::vector<Mood> moods_;
  std::vector<std::uint64_t> groups_;  ///< For each node, the groups of constraints that depend on it.
  std::vector<Var> cone_;              ///< The gates between the inputs and the constraints.
  Lanes alive_ = Simulator::kAllLanes;
};

}  // namespace hone::bits
