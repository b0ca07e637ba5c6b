#pragma once

#include <vector>

#include "hone/checkers/covering/detail/incidence.h"
#include "hone/checkers/covering/detail/random.h"
#include "hone/checkers/covering/detail/row_index.h"
#include "hone/checkers/covering/detail/symmetry.h"
#include "hone/checkers/covering/detail/work.h"

namespace hone::covering::detail {

/// A tabu search for starter rows that show a tuple of every orbit. A row may show an orbit many times, so
/// unlike in shrinking, a move is judged by making it and taking it back.
class StarterSearch {
 public:
  StarterSearch(const TupleSpace& space, const Incidence& incidence, const Symmetry& symmetry, Random& random,
                Work& work);

  const Rows& starters() const { return starters_; }
  /// Fewer starters have not enough tuples for the orbits.
  int fewest_starters() const { return (orbits_.size() - 2 + space_.sets()) / space_.sets(); }

  /// Adds random starters, or drops the last.
  void resize(int starters);
  /// Searches until no orbit is missing or the deadline comes. Gives the fewest that were missing.
  int run(std::int64_t deadline);

 private:
  struct Move {
    int row = 0;
    Cell cell = {};
  };

  void step();
  void list_moves(int orbit);
  int score(Move move);
  void change(Move move);
  void count(int orbit, int difference);
  std::int64_t& tabu_until(Move move) {
    return tabu_until_[(move.row * space_.columns()) + move.cell.column];
  }

  const TupleSpace& space_;
  const Incidence& incidence_;
  Random& random_;
  Work& work_;
  Orbits orbits_;
  Rows starters_;
  RowIndex index_{space_, 0};
  std::vector<int> counts_;
  std::vector<Move> moves_;
  std::vector<std::pair<int, std::int64_t>> ranks_;
  std::vector<int> gaps_;
  std::vector<int> gap_places_;
  std::vector<std::pair<int, int>> trail_;  ///< The orbits that the judged move leaves and enters.
  std::vector<std::int64_t> tabu_until_;
  std::int64_t clock_ = 0;
};

}  // namespace hone::covering::detail
