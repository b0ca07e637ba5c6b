#include "hone/checkers/covering/detail/coverage.h"

namespace hone::covering::detail {

Coverage::Coverage(Problem& problem, const Incidence& incidence, const Rows& rows)
    : space_(problem.space),
      work_(problem.work),
      incidence_(incidence),
      columns_(problem.space.columns()),
      losses_(rows.size() * columns_),
      tallies_(problem.space.tuples()),
      gaps_through_(problem.space.cell_numbers()),
      index_(problem.space, rows.size()) {
  const int size = static_cast<int>(rows.size());
  for (int number = 0; number < size; ++number) {
    cells_.insert(cells_.end(), rows[number].begin(), rows[number].end());
    index_.toggle(number, rows[number]);
  }
  for (int set = 0; set < space_.sets(); ++set) {
    for (int number = 0; number < size; ++number) {
      Tally& tally = tallies_[space_.shown(set, row(number))];
      ++tally.count;
      tally.owner ^= number;
    }
    for (int tuple = space_.first_tuple(set); tuple < space_.first_tuple(set + 1); ++tuple) {
      // An impossible tuple counts as shown twice, so that nothing ever hangs on it.
      if (tallies_[tuple].count == 0) tallies_[tuple].count = 2;
      if (tallies_[tuple].count != 1) continue;
      for (const int column : space_.columns_of(set)) ++losses_[start(tallies_[tuple].owner) + column];
    }
    work_.spend(std::int64_t{size} * (2 + space_.strength()));
  }
}

void Coverage::open_gap(int number, const Tuple& cells) {
  tallies_[number].owner = static_cast<int>(gaps_.size());
  gaps_.push_back({number, cells});
  for (int i = 0; i < space_.strength(); ++i) ++gaps_through_[space_.cell_number(cells[i])];
}

void Coverage::close_gap(Tally& tally) {
  const Tuple& cells = gaps_[tally.owner].cells;
  for (int i = 0; i < space_.strength(); ++i) --gaps_through_[space_.cell_number(cells[i])];
  gaps_[tally.owner] = gaps_.back();
  tallies_[gaps_.back().number].owner = tally.owner;
  gaps_.pop_back();
  tally.owner = 0;
}

void Coverage::change(int row, Cell cell) {
  const auto cells = this->row(row);
  const Cell old = {cell.column, cells[cell.column]};
  incidence_.for_each(cells, cell.column, [&](int base, int stride, auto partners) {
    const auto hang = [&](int owner, int difference) {
      int* losses = &losses_[start(owner)];
      losses[cell.column] += difference;
      for (const auto partner : partners) losses[partner.column] += difference;
    };
    Tally& left = tallies_[base + (old.value * stride)];
    left.owner ^= row;
    // Whether a count is 1 cannot be predicted, so adding 0 to the first row is cheaper than a branch.
    const int is_alone = static_cast<int>(--left.count == 1);
    hang(left.owner * is_alone, is_alone);
    if (left.count == 0) {
      hang(row, -1);
      Tuple tuple = {old};
      for (int i = 0; const auto partner : partners) tuple[++i] = {partner.column, cells[partner.column]};
      open_gap(base + (old.value * stride), tuple);
    }
    Tally& entered = tallies_[base + (cell.value * stride)];
    const int was_alone = static_cast<int>(entered.count == 1);
    hang(entered.owner * was_alone, -was_alone);
    if (entered.count == 0) {
      hang(row, 1);
      close_gap(entered);
    }
    ++entered.count;
    entered.owner ^= row;
  });
  index_.toggle(row, old);
  index_.toggle(row, cell);
  cells_[start(row) + cell.column] = cell.value;
  work_.spend(20 + (std::int64_t{incidence_.degree()} * (6 + (2 * space_.strength()))));
}

void Coverage::remove(int row) {
  for (int set = 0; set < space_.sets(); ++set) {
    const int number = space_.shown(set, this->row(row));
    Tally& tally = tallies_[number];
    tally.owner ^= row;
    if (--tally.count == 0) open_gap(number, space_.tuple(set, number));
    if (tally.count != 1) continue;
    for (const int column : space_.columns_of(set)) ++losses_[start(tally.owner) + column];
  }
  index_.toggle(row, this->row(row));
  work_.spend(std::int64_t{space_.sets()} * 10);
}

}  // namespace hone::covering::detail
