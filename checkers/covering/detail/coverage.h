#pragma once

#include <span>
#include <vector>

#include "hone/checkers/covering/detail/incidence.h"
#include "hone/checkers/covering/detail/problem.h"
#include "hone/checkers/covering/detail/row_index.h"

namespace hone::covering::detail {

/// Rows under change, with the tuples that they miss. Each cell knows how many tuples hang on it alone, so
/// that a move is judged without a look at the tuples that it touches.
class Coverage {
 public:
  /// A missing tuple, with its cells in any order.
  struct Gap {
    int number;
    Tuple cells;
  };

  /// The rows must be a covering array.
  Coverage(Problem& problem, const Incidence& incidence, const Rows& rows);

  std::span<const int> row(int row) const { return std::span(cells_).subspan(start(row), columns_); }
  const RowIndex& index() const { return index_; }
  const std::vector<Gap>& gaps() const { return gaps_; }
  int gaps_through(Cell cell) const { return gaps_through_[space_.cell_number(cell)]; }
  /// How many tuples through this cell no other row shows.
  int loss(int row, int column) const { return losses_[start(row) + column]; }

  void change(int row, Cell cell);
  /// The other rows keep their numbers.
  void remove(int row);

 private:
  struct Tally {
    int count = 0;
    int owner = 0;  ///< The XOR of the rows that show the tuple. If none does, its place among the gaps.
  };

  std::size_t start(int row) const { return static_cast<std::size_t>(row) * columns_; }
  void open_gap(int number, const Tuple& cells);
  void close_gap(Tally& tally);

  const TupleSpace& space_;
  Work& work_;
  const Incidence& incidence_;
  int columns_;
  std::vector<int> cells_;
  std::vector<int> losses_;
  std::vector<Tally> tallies_;
  std::vector<Gap> gaps_;
  std::vector<int> gaps_through_;
  RowIndex index_;
};

}  // namespace hone::covering::detail
