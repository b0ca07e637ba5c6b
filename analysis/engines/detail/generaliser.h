#pragma once

#include <memory>

#include "hone/analysis/engines/detail/frames.h"

namespace hone::detail {

/// Widens a cube that cannot be derived, so that its lemma says more.
class Generaliser {
 public:
  Generaliser(Backend& backend, Rules& rules, Frames& frames)
      : ctx_(backend.ctx()), rules_(rules), frames_(frames), budget_(backend.budget()) {}

  struct Blocked {
    Cube cube;
    Level level;
  };

  /// Drops each literal without which the cube's complement is still inductive relative to the level below.
  Blocked drop_literals(PredicateId predicate, Blocked blocked, Level level);
  /// Replaces the linear literals by a few sums of them, each of which one way to apply a rule contradicts.
  std::optional<Cube> interpolate(PredicateId predicate, const Cube& cube, Level level);
  /// Raises the level as far as the lemma holds, up to `top`.
  Blocked raise(PredicateId predicate, Blocked blocked, Level top);

 private:
  Context& ctx_;
  Rules& rules_;
  Frames& frames_;
  const Budget& budget_;
};

}  // namespace hone::detail
