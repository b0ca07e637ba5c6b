#pragma once

#include <random>

#include "hone/analysis/engines/bits/detail/simulator.h"

namespace hone::bits {

/// 64 random runs from the start. The same seed gives the same runs.
class RandomRuns {
 public:
  using Lanes = Simulator::Lanes;

  RandomRuns(const Netlist& netlist, std::uint64_t seed)
      : netlist_(netlist), simulator_(netlist), random_(seed) {
    for (const Latch& latch : netlist.latches)
      simulator_.set(latch.lit, latch.reset ? (*latch.reset ? Simulator::kAllLanes : 0) : random_());
    // In some lanes an input is mostly still, as a reset or an enable must be.
    for (std::size_t i = 0; i < netlist.inputs.size(); ++i)
      moods_.push_back({random_() & (seed % 2 == 0 ? random_() : ~0ULL), random_()});
  }

  Simulator& simulator() { return simulator_; }
  /// The lanes in which the constraints have held so far.
  Lanes alive() const { return alive_; }

  /// Picks the inputs of this step. A lane that breaks a constraint gets a few more tries.
  void evaluate() {
    constexpr int tries = 4;
    Lanes open = Simulator::kAllLanes;
    for (int tried = 0; tried < tries && open != 0; ++tried) {
      for (std::size_t i = 0; i < moods_.size(); ++i) {
        const Lanes coin = random_();
        const Lanes rare =
            coin & std::rotl(coin, 13) & std::rotl(coin, 29) & std::rotl(coin, 41) & std::rotl(coin, 53);
        const Lanes still = tried < 2 ? moods_[i].still : 0;
        const Lanes picked = (still & (moods_[i].level ^ rare)) | (~still & coin);
        simulator_.set(netlist_.inputs[i], (open & picked) | (~open & simulator_[netlist_.inputs[i]]));
      }
      simulator_.evaluate();
      work += netlist_.aig.size() + 4 * moods_.size();
      open = alive_ & ~simulator_.allowed();
    }
    alive_ &= ~open;
  }

  std::uint64_t work = 0;

 private:
  struct Mood {
    Lanes still;
    Lanes level;
  };

  const Netlist& netlist_;
  Simulator simulator_;
  std::mt19937_64 random_;
  std::vector<Mood> moods_;
  Lanes alive_ = Simulator::kAllLanes;
};

}  // namespace hone::bits
