#include "hone/checkers/covering/detail/oracle.h"

#include <algorithm>
#include <stdexcept>

namespace hone::covering::detail {
namespace {

/// A larger conflict refuses too few rows to repay the calls that find it.
constexpr std::size_t kLargestConflict = 5;
constexpr int kLookupSteps = 400;

}  // namespace

Oracle::Oracle(const TupleSpace& space, Rule rule, Work& work)
    : space_(space), rule_(std::move(rule)), work_(work), conflicts_(rule_ ? space.cell_numbers() : 0) {}

bool Oracle::allows(const Row& row) {
  if (!rule_) return true;
  if (conflict_in(row) != nullptr) return false;
  const std::size_t known = answers_.size();
  if (ask(row)) return true;
  if (answers_.size() > known && patience_ > 0) patience_ += learn(row) ? 1 : -1;
  return false;
}

bool Oracle::presumes(const Row& row) {
  if (is_trusting()) return true;
  const bool allowed = allows(row);
  doubts_ = allowed ? doubts_ - 1 : probation_;
  return allowed;
}

bool Oracle::ask(const Row& row) {
  work_.spend(kLookupSteps);
  if (const auto known = answers_.find(row); known != answers_.end()) return known->second;
  work_.budget().poll();
  work_.spend(price_);
  const bool answer = rule_(row);
  answers_.emplace(row, answer);
  return answer;
}

// The last cell of the shortest refused prefix is in a conflict. It is kept, and the search goes on before
// it.
bool Oracle::learn(const Row& refused) {
  Conflict suspects;
  for (int column = 0; column < space_.columns(); ++column)
    if (refused[column] != kOpen) suspects.push_back({column, refused[column]});
  Conflict conflict;
  Row kept(refused.size(), kOpen);
  while (!suspects.empty() && ask(kept)) {
    if (conflict.size() == kLargestConflict) return false;
    for (std::size_t allowed = 0; allowed + 1 < suspects.size();) {
      const std::size_t middle = (allowed + suspects.size()) / 2;
      Row probe = kept;
      for (const Cell cell : std::span(suspects).first(middle)) probe[cell.column] = cell.value;
      if (ask(probe)) {
        allowed = middle;
      } else {
        suspects.resize(middle);
      }
    }
    conflict.push_back(suspects.back());
    kept[suspects.back().column] = suspects.back().value;
    suspects.pop_back();
  }
  for (const Cell cell : conflict) conflicts_[space_.cell_number(cell)].push_back(conflict);
  return true;
}

const Oracle::Conflict* Oracle::conflict_through(std::span<const int> row, Cell cell) const {
  if (!rule_) return nullptr;
  const auto& conflicts = conflicts_[space_.cell_number(cell)];
  work_.spend(4 + (4 * std::ssize(conflicts)));
  const auto holds = [&](Cell other) { return other == cell || row[other.column] == other.value; };
  for (const Conflict& conflict : conflicts) {
    if (std::ranges::all_of(conflict, holds)) return &conflict;
  }
  return nullptr;
}

const Oracle::Conflict* Oracle::conflict_in(const Row& row) const {
  for (int column = 0; column < space_.columns(); ++column)
    if (const Conflict* conflict = conflict_through(row, {column, row[column]})) return conflict;
  return nullptr;
}

void Oracle::adopt(Row& row, const Row& wish) {
  // One call settles most rows. A refusal may teach a conflict, which the next attempt avoids.
  for (int attempt = 0; attempt < 3; ++attempt) {
    Row hoped = row;
    for (int column = 0; column < space_.columns(); ++column)
      if (row[column] == kOpen && !clashes(hoped, {column, wish[column]})) hoped[column] = wish[column];
    if (!allows(hoped)) continue;
    row = std::move(hoped);
    return;
  }
  for (int column = 0; column < space_.columns(); ++column) {
    if (row[column] != kOpen || wish[column] == kOpen) continue;
    row[column] = wish[column];
    if (!allows(row)) row[column] = kOpen;
  }
}

void Oracle::fill(Row& row, Random& random) {
  Row wish = row;
  for (int column = 0; column < space_.columns(); ++column)
    if (row[column] == kOpen) wish[column] = random.below(space_.level(column));
  adopt(row, wish);
  for (int column = 0; column < space_.columns(); ++column) {
    for (int turn = 1; row[column] == kOpen; ++turn) {
      if (turn > space_.level(column)) throw std::logic_error("the rule allows a row but no way to fill it");
      row[column] = (wish[column] + turn) % space_.level(column);
      if (!allows(row)) row[column] = kOpen;
    }
  }
}

bool Oracle::evade(Row& row, std::span<const Cell> kept, Random& random) const {
  if (!rule_) return true;
  std::vector<int> settled;
  for (const Cell cell : kept) settled.push_back(cell.column);
  while (const Conflict* conflict = conflict_in(row)) {
    Conflict loose = *conflict;
    std::erase_if(loose, [&](Cell cell) { return std::ranges::count(settled, cell.column) != 0; });
    if (loose.empty()) return false;
    const auto [column, old] = loose[random.below(loose.size())];
    const int level = space_.level(column);
    const int first = random.below(level);
    for (int turn = 0; turn < level; ++turn) {
      if ((first + turn) % level == old) continue;
      row[column] = (first + turn) % level;
      if (!clashes(row, {column, row[column]})) break;
    }
    settled.push_back(column);
  }
  return true;
}

}  // namespace hone::covering::detail
