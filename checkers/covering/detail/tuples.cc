#include "hone/checkers/covering/detail/tuples.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace hone::covering::detail {
namespace {

constexpr std::int64_t kMaxTuples = std::int64_t{1} << 28;
constexpr std::int64_t kMaxSets = std::int64_t{1} << 24;
constexpr std::int64_t kMaxCells = std::int64_t{1} << 26;
constexpr std::int64_t kMaxIndexBits = std::int64_t{1} << 33;

bool is_tractable(std::span<const int> levels, int strength) {
  if (count_tuples(levels, strength) > kMaxTuples) return false;
  if (count_tuples(std::vector(levels.size(), 1), strength) > kMaxSets) return false;
  const std::int64_t fewest_rows = count_tuples(levels.first(strength), strength);
  return fewest_rows * std::ssize(levels) <= kMaxCells &&
         fewest_rows * count_tuples(levels, 1) <= kMaxIndexBits;
}

}  // namespace

std::int64_t count_tuples(std::span<const int> levels, int strength) {
  constexpr std::int64_t ceiling = (std::int64_t{1} << 31) + 1;
  std::array<std::int64_t, kMaxStrength + 1> of_size = {1};
  for (const int level : levels)
    for (int size = strength; size > 0; --size)
      of_size[size] = std::min(ceiling, of_size[size] + (of_size[size - 1] * level));
  return of_size[strength];
}

TupleSpace::TupleSpace(std::vector<int> levels, int strength)
    : levels_(std::move(levels)), strength_(strength), first_tuple_{0}, first_cell_{0} {
  if (!is_tractable(levels_, strength)) throw std::length_error("too many tuples for a covering array");
  for (const int level : levels_) first_cell_.push_back(first_cell_.back() + level + 1);
  for (int i = 0; i < strength; ++i) {
    sets_below_[i] = {0};
    for (int column = 0; column < columns(); ++column)
      sets_below_[i].push_back(sets_below_[i].back() + (i == 0 ? 1 : sets_below_[i - 1][column]));
  }
  first_set_ = sets_below_[strength - 1];
  list_sets();
}

void TupleSpace::list_sets() {
  std::vector<int> set(strength_);
  std::iota(set.begin(), set.end(), 0);
  while (set.back() < columns()) {
    int size = 1;
    for (const int column : set) size *= levels_[column];
    first_tuple_.push_back(first_tuple_.back() + size);
    set_columns_.insert(set_columns_.end(), set.begin(), set.end());
    int i = 0;
    for (; i + 1 < strength_ && set[i] + 1 == set[i + 1]; ++i) set[i] = i;
    ++set[i];
  }
}

int TupleSpace::set_of(const Tuple& tuple) const {
  int set = 0;
  for (int i = 0; i < strength_; ++i) set += sets_below_[i][tuple[i].column];
  return set;
}

int TupleSpace::number(const Tuple& tuple) const {
  int place = 0;
  for (int i = 0; i < strength_; ++i) place = (place * levels_[tuple[i].column]) + tuple[i].value;
  return first_tuple_[set_of(tuple)] + place;
}

Tuple TupleSpace::tuple(int set, int number) const {
  Tuple tuple;
  int place = number - first_tuple_[set];
  for (int i = strength_ - 1; i >= 0; --i) {
    const int column = columns_of(set)[i];
    tuple[i] = {column, place % levels_[column]};
    place /= levels_[column];
  }
  return tuple;
}

}  // namespace hone::covering::detail
