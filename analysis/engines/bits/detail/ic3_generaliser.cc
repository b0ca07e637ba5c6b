#include "hone/analysis/engines/bits/detail/ic3_generaliser.h"

#include <algorithm>

namespace hone::bits {

std::size_t Generaliser::learn(std::size_t frame, const Cube& cube, Effort effort) {
  Cube lemma = shrink(frame, frames_.core(cube), effort);
  frames_.bump(lemma);
  for (; frame < frames_.top() && frames_.is_blocked(frame + 1, lemma, true); ++frame)
    lemma = frames_.core(lemma);
  frames_.add(frame, std::move(lemma));
  return frame;
}

Cube Generaliser::shrink(std::size_t frame, Cube cube, Effort effort) {
  frames_.sort_by_activity(cube);
  std::ranges::reverse(cube);
  // A lemma like one of the frame below helps the frames to become equal.
  const Frames::Lemma whole(cube);
  for (const Frames::Lemma& parent : frames_.lemmas(frame - 1)) {
    if (!parent.subsumes(whole)) continue;
    std::ranges::stable_partition(cube,
                                  [&](Lit lit) { return !std::ranges::binary_search(parent.cube, lit); });
    break;
  }
  has_cone_ = false;
  // The literals before `next` are needed.
  for (std::size_t next = 0; next < cube.size() && cube.size() > 1;) {
    Cube smaller = cube;
    smaller.erase(smaller.begin() + static_cast<std::ptrdiff_t>(next));
    const auto needed = std::span(cube).first(next);
    if (!descend(frame, smaller, needed, effort)) {
      ++next;
      continue;
    }
    next = static_cast<std::size_t>(
        std::ranges::count_if(needed, [&](Lit lit) { return std::ranges::count(smaller, lit) > 0; }));
    cube = std::move(smaller);
  }
  return cube;
}

/// Looks for an inductive part of the cube. A state that leads into it is blocked, or else taken in.
bool Generaliser::descend(std::size_t frame, Cube& cube, std::span<const Lit> needed, Effort effort) {
  for (int blocked = 0; !frames_.is_initial(cube);) {
    // Until the cube shrinks, its cone serves every query.
    if (frames_.is_blocked(frame, cube, true, std::exchange(has_cone_, true))) {
      has_cone_ = false;
      cube = frames_.core(cube);
      return true;
    }
    Cube joined = cube;
    std::erase_if(joined, [&](Lit lit) { return !frames_.predecessor_has(lit); });
    const bool loses_needed =
        joined.size() < needed.size() || !std::ranges::equal(needed, std::span(joined).first(needed.size()));
    if (int cubes = effort.cubes;
        blocked < effort.states && frame > 1 && block(frame - 1, frames_.predecessor(cube).cube, cubes)) {
      ++blocked;
      continue;
    }
    if (loses_needed) return false;
    blocked = 0;
    cube = std::move(joined);
  }
  return false;
}

bool Generaliser::block(std::size_t frame, const Cube& cube, int& cubes) {
  if (frame == 0 || frames_.is_initial(cube)) return false;
  for (--cubes; !frames_.is_blocked(frame, cube, true);) {
    if (cubes <= 0 || !block(frame - 1, frames_.predecessor(cube).cube, cubes)) return false;
  }
  learn(frame, cube, {});
  return true;
}

}  // namespace hone::bits
