#include "hone/checkers/covering/detail/growth.h"

#include <algorithm>
#include <queue>

#include "hone/checkers/covering/detail/row_index.h"

namespace hone::covering::detail {
namespace {

using Word = RowIndex::Word;
/// For each tuple, 1 while it is wanted and no row shows it.
using Missing = std::vector<std::uint8_t>;

/// Rows compete for the values of a new column in blocks, which keeps the cost linear in their number.
constexpr std::size_t kBlockRows = 512;
/// How many rows the rule may refuse a tuple before it gets a new one.
constexpr int kRefusals = 6;

/// Horizontal growth: again and again, takes the row and the value that show the most missing tuples.
class Widening {
 public:
  Widening(Problem& problem, Missing& missing, std::span<Row* const> rows, int column)
      : problem_(problem),
        missing_(missing),
        rows_(rows),
        column_(column),
        level_(space_.level(column)),
        index_(space_, rows.size()),
        waiting_(index_.words()),
        gains_(rows.size() * level_) {}

  void run() {
    // Gains only fall, so an entry of the queue is an upper bound, and is checked when it comes up.
    std::priority_queue<std::pair<int, int>> queue;
    for (int row = 0; row < std::ssize(rows_); ++row) {
      enter(row);
      queue.emplace(std::ranges::max(gains_of(row)), -row);
    }
    while (!queue.empty() && queue.top().first > 0) {
      const auto [bound, rank] = queue.top();
      queue.pop();
      const int row = -rank;
      const auto gains = gains_of(row);
      const auto best = std::ranges::max_element(gains);
      problem_.work.spend(40 + level_);
      if (*best == bound) {
        if (assign(row, static_cast<int>(best - gains.begin()))) continue;
        *best = 0;
      }
      queue.emplace(std::ranges::max(gains), rank);
    }
  }

 private:
  std::span<int> gains_of(int row) { return std::span(gains_).subspan(row * level_, level_); }
  void toggle_waiting(int row) {
    waiting_[row / RowIndex::kWordBits] ^= Word{1} << (row % RowIndex::kWordBits);
  }

  void enter(int row) {
    index_.toggle(row, std::span(*rows_[row]).first(space_.strength() > 1 ? column_ : 0));
    toggle_waiting(row);
    const auto gains = gains_of(row);
    for (int set = first_set_; set < end_set_; ++set) {
      const int stem = space_.stem(set, *rows_[row]);
      if (stem < 0) continue;
      for (std::size_t value = 0; value < gains.size(); ++value) gains[value] += missing_[stem + value];
    }
    problem_.work.spend(std::int64_t{end_set_ - first_set_} * (level_ + 4));
  }

  bool assign(int row, int value) {
    Row& cells = *rows_[row];
    cells[column_] = value;
    if (!problem_.oracle.allows(cells)) {
      cells[column_] = kOpen;
      return false;
    }
    toggle_waiting(row);
    for (int set = first_set_; set < end_set_; ++set) {
      const int stem = space_.stem(set, cells);
      if (stem < 0 || missing_[stem + value] == 0) continue;
      missing_[stem + value] = 0;
      lower_gains(set, cells);
    }
    problem_.work.spend(std::int64_t{end_set_ - first_set_} * 8);
    return true;
  }

  /// The other rows can no longer gain the tuple that `cells` now shows in the set.
  void lower_gains(int set, const Row& cells) {
    const auto columns = space_.columns_of(set).first(space_.strength() - 1);
    std::array<Word, kBlockRows / RowIndex::kWordBits> alike;
    const int words = index_.words();
    std::ranges::copy(waiting_, alike.begin());
    for (const int column : columns) {
      const Word* with = index_.rows_with({column, cells[column]});
      for (int word = 0; word < words; ++word) alike[word] &= with[word];
    }
    for (int word = 0; word < words; ++word)
      for (Word bits = alike[word]; bits != 0; bits &= bits - 1)
        --gains_of(RowIndex::first_row(word, bits))[cells[column_]];
    problem_.work.spend(20 + (words * std::ssize(columns)));
  }

  Problem& problem_;
  const TupleSpace& space_ = problem_.space;
  Missing& missing_;
  std::span<Row* const> rows_;
  int column_;
  int level_;
  int first_set_ = space_.first_set(column_);
  int end_set_ = space_.first_set(column_ + 1);
  RowIndex index_;
  std::vector<Word> waiting_;
  std::vector<int> gains_;
};

/// Vertical growth: writes each missing tuple into the open cells of some row, or into a new one.
class Lengthening {
 public:
  Lengthening(Problem& problem, Rows& rows, int column) : problem_(problem), rows_(rows), width_(column + 1) {
    for (std::size_t row = 0; row < rows.size(); ++row) offer(row);
  }

  void place(int set, int number) {
    const Tuple whole = space_.tuple(set, number);
    const auto tuple = std::span(whole).first(space_.strength());
    problem_.work.spend(40 + (2 * std::ssize(tuple) * index_.words()));
    if (is_shown(tuple)) return;
    if (problem_.oracle.has_rule() && !problem_.oracle.allows(with(tuple, blank_))) {
      problem_.impossible[number] = true;
    } else if (!merge(tuple)) {
      rows_.push_back(with(tuple, blank_));
      offer(rows_.size() - 1);
    }
  }

 private:
  static Row with(std::span<const Cell> tuple, Row row) {
    for (const Cell cell : tuple) row[cell.column] = cell.value;
    return row;
  }

  void toggle(int place) { index_.toggle(place, std::span(rows_[roomy_[place]]).first(width_)); }

  void offer(std::size_t row) {
    if (std::ranges::count(std::span(rows_[row]).first(width_), kOpen) == 0) return;
    if (std::ssize(roomy_) == index_.words() * RowIndex::kWordBits) {
      index_ = RowIndex(space_, 2 * roomy_.size());
      for (int place = 0; place < std::ssize(roomy_); ++place) toggle(place);
    }
    roomy_.push_back(row);
    toggle(static_cast<int>(roomy_.size()) - 1);
  }

  bool is_shown(std::span<const Cell> tuple) const {
    for (int word = 0; word < index_.words(); ++word) {
      Word bits = ~Word{0};
      for (const Cell cell : tuple) bits &= index_.rows_with(cell)[word];
      if (bits != 0) return true;
    }
    return false;
  }

  bool merge(std::span<const Cell> tuple) {
    int refusals = 0;
    for (int word = 0; word < index_.words(); ++word) {
      Word bits = ~Word{0};
      for (const Cell cell : tuple)
        bits &= index_.rows_with(cell)[word] | index_.rows_with({cell.column, kOpen})[word];
      for (; bits != 0; bits &= bits - 1) {
        const int place = RowIndex::first_row(word, bits);
        Row merged = with(tuple, rows_[roomy_[place]]);
        if (std::ranges::any_of(tuple, [&](Cell cell) { return problem_.oracle.clashes(merged, cell); }))
          continue;
        if (problem_.oracle.allows(merged)) {
          toggle(place);
          rows_[roomy_[place]] = std::move(merged);
          toggle(place);
          return true;
        }
        if (++refusals == kRefusals) return false;
      }
    }
    return false;
  }

  Problem& problem_;
  const TupleSpace& space_ = problem_.space;
  Rows& rows_;
  int width_;
  Row blank_ = Row(space_.columns(), kOpen);
  std::vector<std::size_t> roomy_;  ///< The rows that had an open cell, by their place in the index.
  RowIndex index_{space_, 1};
};

Rows admit(Problem& problem, const Rows& start) {
  const TupleSpace& space = problem.space;
  Rows rows;
  for (Row wish : start) {
    wish.resize(space.columns(), kOpen);
    for (int column = 0; column < space.columns(); ++column)
      if (wish[column] >= space.level(column)) wish[column] = kOpen;
    Row row(wish.size(), kOpen);
    problem.oracle.adopt(row, wish);
    problem.work.spend(100 + space.columns());
    if (space.columns() - std::ranges::count(row, kOpen) >= space.strength()) rows.push_back(std::move(row));
  }
  return rows;
}

void widen(Problem& problem, Missing& missing, Rows& rows, int column) {
  const TupleSpace& space = problem.space;
  const int first_set = space.first_set(column);
  const int end_set = space.first_set(column + 1);
  std::vector<Row*> open;
  for (Row& row : rows) {
    if (row[column] == kOpen) {
      open.push_back(&row);
      continue;
    }
    for (int set = first_set; set < end_set; ++set)
      if (const int stem = space.stem(set, row); stem >= 0) missing[stem + row[column]] = 0;
    problem.work.spend(std::int64_t{end_set - first_set} * 4);
  }
  for (std::size_t first = 0; first < open.size(); first += kBlockRows) {
    const auto block = std::span(open).subspan(first, std::min(kBlockRows, open.size() - first));
    Widening(problem, missing, block, column).run();
  }
}

}  // namespace

Rows grow(Problem& problem, const Rows& start) {
  const TupleSpace& space = problem.space;
  Missing missing(space.tuples());
  for (int tuple = 0; tuple < space.tuples(); ++tuple) missing[tuple] = problem.impossible[tuple] ? 0 : 1;
  Rows rows = admit(problem, start);
  for (int column = space.strength() - 1; column < space.columns(); ++column) {
    widen(problem, missing, rows, column);
    std::optional<Lengthening> lengthening;
    for (int set = space.first_set(column); set < space.first_set(column + 1); ++set) {
      for (int tuple = space.first_tuple(set); tuple < space.first_tuple(set + 1); ++tuple) {
        if (missing[tuple] == 0) continue;
        if (!lengthening) lengthening.emplace(problem, rows, column);
        lengthening->place(set, tuple);
      }
    }
  }
  for (Row& row : rows) problem.oracle.fill(row, problem.random);
  return rows;
}

}  // namespace hone::covering::detail
