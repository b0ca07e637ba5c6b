#pragma once

#include <bit>
#include <cstdint>
#include <span>

namespace hone {

/// The fewest processes whose moves are a persistent set (Godefroid, 1996), as a bit for each; 0 if it takes
/// all that can move.
///
/// `needs[p]` has the processes that may at some time make a move which depends on one that `p` can make now.
/// `moves` has those with any move now, `surely_moves` those with one that is always possible, and
/// `closes_cycle` those that must not be explored alone, lest the others be put off for ever.
inline std::uint64_t persistent_set(std::span<const std::uint64_t> needs, std::uint64_t moves,
                                    std::uint64_t surely_moves, std::uint64_t closes_cycle) {
  std::uint64_t best = moves;
  for (std::uint64_t seeds = surely_moves; seeds != 0; seeds &= seeds - 1) {
    std::uint64_t set = seeds & ~(seeds - 1);
    for (std::uint64_t done = 0; done != set;) {
      const int next = std::countr_zero(set & ~done);
      done |= std::uint64_t{1} << next;
      set |= needs[next];
    }
    if ((set & closes_cycle) == 0 && std::popcount(set & moves) < std::popcount(best & moves)) best = set;
  }
  return (best & moves) == moves ? 0 : best;
}

}  // namespace hone
