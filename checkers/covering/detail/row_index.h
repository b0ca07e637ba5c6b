#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "hone/checkers/covering/detail/tuples.h"

namespace hone::covering::detail {

/// For each cell, the set of rows that have it, as bits. Finds the rows that match a tuple 64 at a time.
class RowIndex {
 public:
  using Word = std::uint64_t;
  static constexpr int kWordBits = 64;

  RowIndex(const TupleSpace& space, std::size_t capacity)
      : space_(&space),
        words_(static_cast<int>((capacity + kWordBits - 1) / kWordBits)),
        bits_(static_cast<std::size_t>(words_) * space.cell_numbers()) {}

  int words() const { return words_; }
  const Word* rows_with(Cell cell) const { return &bits_[start(cell)]; }

  void toggle(int row, Cell cell) { bits_[start(cell) + (row / kWordBits)] ^= Word{1} << (row % kWordBits); }
  void toggle(int row, std::span<const int> values) {
    for (int column = 0; column < std::ssize(values); ++column) toggle(row, {column, values[column]});
  }

  /// The first row in a word that is not zero.
  static int first_row(int word, Word bits) { return (word * kWordBits) + std::countr_zero(bits); }

 private:
  std::size_t start(Cell cell) const { return static_cast<std::size_t>(words_) * space_->cell_number(cell); }

  const TupleSpace* space_;
  int words_;
  std::vector<Word> bits_;
};

}  // namespace hone::covering::detail
