#pragma once

#include <array>
#include <span>
#include <vector>

#include "hone/checkers/covering/covering_array.h"

namespace hone::covering::detail {

inline constexpr int kMaxStrength = 6;

using Rows = std::vector<Row>;

struct Cell {
  int column = 0;
  int value = 0;
  bool operator==(const Cell&) const = default;
};

/// Cells by ascending column. Only the first `strength` count.
using Tuple = std::array<Cell, kMaxStrength>;

/// Numbers the sets of `strength` columns, ordered by their last column, and the tuples of each set in turn.
/// Tuples that differ only in their last value have consecutive numbers.
class TupleSpace {
 public:
  /// The levels descend, and there are at least `strength` of them. Throws `std::length_error`.
  TupleSpace(std::vector<int> levels, int strength);

  int strength() const { return strength_; }
  int columns() const { return static_cast<int>(levels_.size()); }
  int level(int column) const { return levels_[column]; }
  const std::vector<int>& levels() const { return levels_; }
  int sets() const { return first_set_.back(); }
  int tuples() const { return first_tuple_.back(); }

  /// The first set that ends in this column or a later one.
  int first_set(int last_column) const { return first_set_[last_column]; }
  int first_tuple(int set) const { return first_tuple_[set]; }
  std::span<const int> columns_of(int set) const {
    return std::span(set_columns_).subspan(set * strength_, strength_);
  }
  int set_of(const Tuple& tuple) const;

  /// The number of what the row shows in the set if its last value is 0. Negative if another one is open.
  int stem(int set, std::span<const int> row) const {
    const auto columns = columns_of(set);
    int place = 0;
    for (int i = 0; i + 1 < strength_; ++i) {
      if (row[columns[i]] == kOpen) return -1;
      place = (place + row[columns[i]]) * levels_[columns[i + 1]];
    }
    return first_tuple_[set] + place;
  }
  /// The number of what a row without open cells shows in the set.
  int shown(int set, std::span<const int> row) const { return stem(set, row) + row[columns_of(set).back()]; }
  int number(const Tuple& tuple) const;
  Tuple tuple(int set, int number) const;

  /// Numbers the cells of all columns, with one more in each column for `kOpen`.
  int cell_number(Cell cell) const { return first_cell_[cell.column] + cell.value + 1; }
  int cell_numbers() const { return first_cell_.back(); }

 private:
  void list_sets();

  std::vector<int> levels_;
  int strength_;
  std::vector<int> set_columns_;
  std::vector<int> first_set_;
  std::vector<int> first_tuple_;
  std::vector<int> first_cell_;
  std::array<std::vector<int>, kMaxStrength> sets_below_;  ///< [i][c] is c choose i + 1.
};

/// The number of tuples, or some number above 2^31 if there are more.
std::int64_t count_tuples(std::span<const int> levels, int strength);

}  // namespace hone::covering::detail
