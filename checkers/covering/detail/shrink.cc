#include "hone/checkers/covering/detail/shrink.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

#include "hone/checkers/covering/detail/coverage.h"
#include "hone/checkers/covering/detail/growth.h"

namespace hone::covering::detail {
namespace {

using Word = RowIndex::Word;

/// How many rows a choice among all of them looks at.
constexpr int kSampledRows = 256;
/// One step in so many writes a whole tuple, which breaks cycles.
constexpr int kStepsPerJump = 200;
/// A changed cell rests for fewer steps than this.
constexpr int kTenure = 4;
constexpr std::int64_t kTabuCost = std::int64_t{1} << 32;

class Shrinker {
 public:
  Shrinker(Problem& problem, const Incidence& incidence, Rows rows)
      : problem_(problem),
        coverage_(problem, incidence, rows),
        saved_(std::move(rows)),
        alive_(saved_.size()),
        is_changed_(saved_.size()),
        tabu_until_(saved_.size() * space_.columns()) {
    std::iota(alive_.begin(), alive_.end(), 0);
  }

  Rows run(std::size_t fewest, std::int64_t deadline) {
    while (alive_.size() > fewest && problem_.work.spent() < deadline) {
      const int removed = remove_cheapest_row();
      if (!repair(deadline)) alive_.push_back(removed);
    }
    Rows rows;
    std::ranges::sort(alive_);
    for (const int row : alive_) rows.push_back(std::move(saved_[row]));
    return rows;
  }

 private:
  /// Writes a cell into a row.
  struct Move {
    int row;
    Cell cell;
    std::int64_t rank;  ///< The tuples won less those lost, and among equals how long the cell has rested.
  };

  static constexpr std::int64_t kTupleRank = std::int64_t{1} << 32;

  template <class Cost>
  std::size_t cheapest_place(Cost cost_of) {
    std::size_t place = problem_.random.below(alive_.size());
    std::pair best(std::numeric_limits<std::int64_t>::max(), place);
    for (std::size_t left = std::min<std::size_t>(kSampledRows, alive_.size()); left > 0; --left) {
      if (const std::int64_t cost = cost_of(alive_[place]); cost < best.first) best = {cost, place};
      if (++place == alive_.size()) place = 0;
    }
    return best.second;
  }

  int remove_cheapest_row() {
    const std::size_t place = cheapest_place([&](int row) {
      std::int64_t loss = 0;
      for (int column = 0; column < space_.columns(); ++column) loss += coverage_.loss(row, column);
      problem_.work.spend(space_.columns());
      return loss;
    });
    const int row = std::exchange(alive_[place], alive_.back());
    alive_.pop_back();
    coverage_.remove(row);
    return row;
  }

  bool repair(std::int64_t deadline) {
    while (!coverage_.gaps().empty()) {
      if (problem_.work.spent() >= deadline) return false;
      step();
    }
    for (const int row : changed_) {
      std::ranges::copy(coverage_.row(row), saved_[row].begin());
      is_changed_[row] = false;
    }
    changed_.clear();
    return true;
  }

  void step() {
    ++clock_;
    const auto& gaps = coverage_.gaps();
    const Coverage::Gap gap = gaps[problem_.random.below(gaps.size())];
    const auto tuple = std::span(gap.cells).first(space_.strength());
    moves_.clear();
    if (!problem_.random.one_in(kStepsPerJump))
      for (const Cell cell : tuple) list_moves(gap, cell);
    if (!make_best_move()) write_tuple(tuple);
  }

  /// Lists the rows that lack only this cell of the tuple.
  void list_moves(const Coverage::Gap& gap, Cell cell) {
    const auto tuple = std::span(gap.cells).first(space_.strength());
    const RowIndex& index = coverage_.index();
    const std::size_t first = moves_.size();
    const auto consider = [&](int row) {
      const std::int64_t rest = std::min(clock_ - tabu_until(row, cell.column), kTupleRank - 1);
      if (rest > 0) moves_.push_back({row, cell, rest - (kTupleRank * coverage_.loss(row, cell.column))});
    };
    if (tuple.size() == 1) std::ranges::for_each(alive_, consider);
    for (int word = 0; tuple.size() > 1 && word < index.words(); ++word) {
      Word bits = ~Word{0};
      for (const Cell other : tuple)
        if (other.column != cell.column) bits &= index.rows_with(other)[word];
      for (; bits != 0; bits &= bits - 1) consider(RowIndex::first_row(word, bits));
    }
    const auto moves = std::span(moves_).subspan(first);
    problem_.work.spend(20 + (index.words() * std::ssize(tuple)) + (6 * std::ssize(moves)));
    if (!moves.empty() && coverage_.gaps_through(cell) > 1) add_gains(moves, cell, gap.number);
  }

  /// Every move closes the chosen gap, so only the others count.
  void add_gains(std::span<Move> moves, Cell cell, int chosen) {
    std::int64_t steps = 0;
    for (const Coverage::Gap& gap : coverage_.gaps()) {
      const auto cells = std::span(gap.cells).first(space_.strength());
      steps += std::ssize(cells);
      if (std::ranges::count(cells, cell) == 0 || gap.number == chosen) continue;
      for (Move& move : moves) {
        const auto row = coverage_.row(move.row);
        int lacking = 0;
        for (const Cell other : cells) lacking += row[other.column] != other.value ? 1 : 0;
        move.rank += lacking == 1 ? kTupleRank : 0;
      }
      steps += std::ssize(moves) * std::ssize(cells);
    }
    problem_.work.spend(steps);
  }

  bool make_best_move() {
    while (!moves_.empty()) {
      const auto best = std::ranges::max_element(moves_, {}, &Move::rank);
      if (is_permitted(*best)) {
        change(best->row, best->cell);
        return true;
      }
      problem_.work.spend(2 * std::ssize(moves_));
      *best = moves_.back();
      moves_.pop_back();
    }
    return false;
  }

  bool is_permitted(const Move& move) {
    if (!problem_.oracle.has_rule()) return true;
    if (problem_.oracle.clashes(coverage_.row(move.row), move.cell)) return false;
    if (problem_.oracle.is_trusting()) return true;
    Row row = copy_of(move.row);
    row[move.cell.column] = move.cell.value;
    return problem_.oracle.presumes(row);
  }

  /// The way out when no single cell will do: the tuple goes where it costs least, whatever else must change.
  void write_tuple(std::span<const Cell> tuple) {
    const auto cost_of = [&](int row) {
      std::int64_t loss = 0;
      for (const auto [column, value] : tuple) {
        if (coverage_.row(row)[column] == value) continue;
        loss += coverage_.loss(row, column) + (tabu_until(row, column) < clock_ ? 0 : kTabuCost);
      }
      problem_.work.spend(3 * std::ssize(tuple));
      return loss;
    };
    const bool at_random = problem_.oracle.has_rule() && problem_.random.one_in(4);
    const int target = alive_[at_random ? problem_.random.below(alive_.size()) : cheapest_place(cost_of)];
    Row row = copy_of(target);
    for (const Cell cell : tuple) row[cell.column] = cell.value;
    problem_.work.spend(50 + space_.columns());
    if (problem_.oracle.evade(row, tuple, problem_.random) && problem_.oracle.presumes(row))
      rewrite(target, row);
  }

  void rewrite(int row, const Row& values) {
    for (int column = 0; column < space_.columns(); ++column)
      if (coverage_.row(row)[column] != values[column]) change(row, {column, values[column]});
  }

  void change(int row, Cell cell) {
    coverage_.change(row, cell);
    tabu_until(row, cell.column) = clock_ + problem_.random.below(kTenure);
    if (!is_changed_[row]) changed_.push_back(row);
    is_changed_[row] = true;
  }

  Row copy_of(int row) const { return {coverage_.row(row).begin(), coverage_.row(row).end()}; }
  std::int64_t& tabu_until(int row, int column) { return tabu_until_[(row * space_.columns()) + column]; }

  Problem& problem_;
  const TupleSpace& space_ = problem_.space;
  Coverage coverage_;
  Rows saved_;  ///< The rows when they last were a covering array.
  std::vector<int> alive_;
  std::vector<int> changed_;
  std::vector<bool> is_changed_;
  std::vector<std::int64_t> tabu_until_;
  std::vector<Move> moves_;
  std::int64_t clock_ = 0;
};

}  // namespace

Rows shrink(Problem& problem, const Incidence& incidence, Rows rows, std::size_t fewest, std::int64_t steps) {
  const std::int64_t deadline = problem.work.spent() + steps;
  if (!problem.oracle.has_rule()) return Shrinker(problem, incidence, std::move(rows)).run(fewest, deadline);
  // Checking an array costs a call for each row, so checks grow rarer while they pass.
  const std::size_t first_stride = 1 + (rows.size() / 16);
  for (std::size_t stride = first_stride; rows.size() > fewest && problem.work.spent() < deadline;) {
    const std::size_t goal = rows.size() - std::min(stride, rows.size() - fewest);
    Rows smaller = Shrinker(problem, incidence, rows).run(goal, deadline);
    if (std::ranges::all_of(smaller, [&](const Row& row) { return problem.oracle.allows(row); })) {
      stride *= 2;
    } else {
      problem.oracle.distrust();
      smaller = grow(problem, smaller);
      stride = first_stride;
    }
    if (smaller.size() <= rows.size()) rows = std::move(smaller);
  }
  return rows;
}

}  // namespace hone::covering::detail
