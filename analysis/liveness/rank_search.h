#pragma once

#include <map>

#include "hone/analysis/liveness/linear_round.h"
#include "hone/solver/solver.h"

namespace hone {

/// Learns the ranks of each point from the rounds in which they did not fall.
class RankSearch {
 public:
  explicit RankSearch(Backend& backend) : backend_(backend) {}

  /// A point whose ranks also fall in this round, or else one that is disjunctive and starts over. Nothing if
  /// no rank falls in it.
  std::optional<Ranking::Point> refine(const Ranking::Point& point, Round round);

 private:
  /// `detail` is a place in the list of details.
  struct Lesson {
    Round round;
    std::size_t detail;
  };
  using Quantities = std::vector<detail::Quantity>;

  std::optional<std::vector<Term>> ranks_for(std::span<const Lesson> lessons, std::size_t least_detail);

  Backend& backend_;
  std::map<std::uint32_t, std::vector<Lesson>> lessons_;
};

}  // namespace hone
