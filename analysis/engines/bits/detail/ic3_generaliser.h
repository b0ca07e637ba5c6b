#pragma once

#include "hone/analysis/engines/bits/detail/ic3_frames.h"

namespace hone::bits {

/// Makes lemmas of blocked cubes, by dropping literals while the rest stays inductive.
class Generaliser {
 public:
  /// What to spend on the states that keep a literal from being dropped.
  struct Effort {
    int states = 0;  ///< How many of them to block in a row.
    int cubes = 1;   ///< How many cubes it may take to block one.
  };

  explicit Generaliser(Frames& frames) : frames_(frames) {}

  /// Right after `Frames::is_blocked` has held for the cube. Returns the frame that the lemma has reached.
  std::size_t learn(std::size_t frame, const Cube& cube, Effort effort);

 private:
  Cube shrink(std::size_t frame, Cube cube, Effort effort);
  bool descend(std::size_t frame, Cube& cube, std::span<const Lit> needed, Effort effort);
  bool block(std::size_t frame, const Cube& cube, int& cubes);

  Frames& frames_;
  bool has_cone_ = false;
};

}  // namespace hone::bits
