#include "hone/checkers/covering/detail/starters.h"

#include <algorithm>
#include <utility>

namespace hone::covering::detail {
namespace {

using Word = RowIndex::Word;

/// A changed cell rests for at least one step, and at most this many.
constexpr int kStarterTenure = 5;
/// One step in so many is random, which breaks cycles.
constexpr int kStarterStepsPerJump = 100;

}  // namespace

StarterSearch::StarterSearch(const TupleSpace& space, const Incidence& incidence, const Symmetry& symmetry,
                             Random& random, Work& work)
    : space_(space),
      incidence_(incidence),
      random_(random),
      work_(work),
      orbits_(space, symmetry),
      counts_(orbits_.size()),
      gap_places_(orbits_.size()),
      trail_(incidence.degree()) {
  counts_[Orbits::kGiven] = 1;
  for (int orbit = Orbits::kGiven + 1; orbit < orbits_.size(); ++orbit) count(orbit, 0);
  work.spend(std::int64_t{space.tuples()} * 8 * space.strength());
}

void StarterSearch::count(int orbit, int difference) {
  if (counts_[orbit] == 0 && difference > 0) {
    gaps_[gap_places_[orbit]] = gaps_.back();
    gap_places_[gaps_.back()] = gap_places_[orbit];
    gaps_.pop_back();
  }
  counts_[orbit] += difference;
  if (counts_[orbit] != 0) return;
  gap_places_[orbit] = static_cast<int>(gaps_.size());
  gaps_.push_back(orbit);
}

void StarterSearch::resize(int starters) {
  const auto count_last = [&](int difference) {
    for (int set = 0; set < space_.sets(); ++set)
      count(orbits_.orbit_of[space_.shown(set, starters_.back())], difference);
    work_.spend(std::int64_t{space_.sets()} * 10);
  };
  for (; std::ssize(starters_) > starters; starters_.pop_back()) count_last(-1);
  while (std::ssize(starters_) < starters) {
    for (int& value : starters_.emplace_back(space_.columns())) value = random_.below(space_.level(0));
    count_last(1);
  }
  index_ = RowIndex(space_, starters);
  for (int row = 0; row < starters; ++row) index_.toggle(row, starters_[row]);
  tabu_until_.resize(starters_.size() * space_.columns());
}

int StarterSearch::run(std::int64_t deadline) {
  std::size_t fewest = gaps_.size();
  while (fewest > 0 && work_.spent() < deadline) {
    step();
    fewest = std::min(fewest, gaps_.size());
  }
  return static_cast<int>(fewest);
}

void StarterSearch::step() {
  ++clock_;
  const int orbit = gaps_[random_.below(gaps_.size())];
  moves_.clear();
  if (!random_.one_in(kStarterStepsPerJump)) list_moves(orbit);
  if (!moves_.empty()) {
    // Among equals, the cell that has rested longest.
    ranks_.clear();
    for (const Move move : moves_) ranks_.emplace_back(score(move), -tabu_until(move));
    change(moves_[std::ranges::max_element(ranks_) - ranks_.begin()]);
    return;
  }
  const int strength = space_.strength();
  const int first = orbits_.first_member[orbit];
  const int member = first + (strength * random_.below((orbits_.first_member[orbit + 1] - first) / strength));
  const int row = random_.below(starters_.size());
  for (const Cell cell : std::span(orbits_.members).subspan(member, strength)) change({row, cell});
}

// The changes of one cell that make a starter show the orbit.
void StarterSearch::list_moves(int orbit) {
  const int strength = space_.strength();
  const int first = orbits_.first_member[orbit];
  const int end = orbits_.first_member[orbit + 1];
  for (int member = first; member < end; member += strength) {
    const auto tuple = std::span(orbits_.members).subspan(member, strength);
    for (int word = 0; word < index_.words(); ++word) {
      Word lacking_none = ~Word{0};
      Word lacking_one = 0;
      for (const Cell cell : tuple) {
        const Word with = index_.rows_with(cell)[word];
        lacking_one = (lacking_one & with) | (lacking_none & ~with);
        lacking_none &= with;
      }
      for (; lacking_one != 0; lacking_one &= lacking_one - 1) {
        const int row = RowIndex::first_row(word, lacking_one);
        const auto is_lacking = [&](Cell cell) { return starters_[row][cell.column] != cell.value; };
        const Move move = {row, *std::ranges::find_if(tuple, is_lacking)};
        if (tabu_until(move) < clock_) moves_.push_back(move);
      }
    }
  }
  work_.spend(50 + (std::int64_t{index_.words()} * (end - first)));
}

int StarterSearch::score(Move move) {
  const Row& row = starters_[move.row];
  const int old = row[move.cell.column];
  int score = 0;
  auto next = trail_.begin();
  incidence_.for_each(row, move.cell.column, [&](int base, int stride, auto) {
    const int left = orbits_.orbit_of[base + (old * stride)];
    const int entered = orbits_.orbit_of[base + (move.cell.value * stride)];
    score -= static_cast<int>(--counts_[left] == 0);
    score += static_cast<int>(counts_[entered]++ == 0);
    *next++ = {left, entered};
  });
  for (const auto& [left, entered] : trail_) {
    ++counts_[left];
    --counts_[entered];
  }
  work_.spend(20 + (std::ssize(trail_) * (1 + space_.strength())));
  return score;
}

void StarterSearch::change(Move move) {
  Row& row = starters_[move.row];
  const int old = std::exchange(row[move.cell.column], move.cell.value);
  incidence_.for_each(row, move.cell.column, [&](int base, int stride, auto) {
    count(orbits_.orbit_of[base + (move.cell.value * stride)], 1);
    count(orbits_.orbit_of[base + (old * stride)], -1);
  });
  index_.toggle(move.row, {move.cell.column, old});
  index_.toggle(move.row, move.cell);
  tabu_until(move) = clock_ + 1 + random_.below(kStarterTenure);
  work_.spend(std::ssize(trail_) * 10);
}

}  // namespace hone::covering::detail
