#pragma once

#include <cstdint>
#include <vector>

#include "hone/core/term.h"

namespace hone {

/// Why no run takes accepting steps for ever. It is a claim, which a proof of `with_ranks` makes good.
struct Ranking {
  /// An integer, a real, or a bit-vector that is read as signed. It *falls* if it was at least 0 and has gone
  /// down by at least 1.
  struct Rank {
    Term value;
    Term saved;  ///< A new variable, for what it was at an earlier visit.

    bool operator==(const Rank&) const = default;
  };
  /// A location that accepting edges lead to, or a predicate that accepting clauses derive. Two visits are
  /// compared only if no earlier point is visited between them.
  struct Point {
    std::uint32_t at = 0;
    /// From each visit to the next, one of them falls, and none before it rises unless to a negative value.
    std::vector<Rank> ranks = {};
    /// If set, some rank falls from each visit to each later one, whatever the others do.
    bool is_disjunctive = false;
    Term has_saved = {};  ///< A new variable.

    bool operator==(const Point&) const = default;
  };

  std::vector<Point> points;

  bool operator==(const Ranking&) const = default;
};

}  // namespace hone
