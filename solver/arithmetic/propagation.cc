// The clauses and the trail of a `Search`.

#include <algorithm>

#include "hone/solver/arithmetic/search.h"

namespace hone::arithmetic {

using bits::negation;
using bits::var_of;

Search::ClauseId Search::store(std::span<const Lit> clause, bool is_learnt) {
  const auto id = static_cast<ClauseId>(arena_.size());
  arena_.push_back(static_cast<Lit>(clause.size()));
  arena_.push_back(is_learnt ? static_cast<Lit>(conflicts_) : 0);
  arena_.insert(arena_.end(), clause.begin(), clause.end());
  watches_[clause[0]].push_back({id, clause[1]});
  watches_[clause[1]].push_back({id, clause[0]});
  learnt_count_ += is_learnt ? 1 : 0;
  return id;
}

void Search::assign(Lit lit, ClauseId reason) {
  truths_[lit] = kHolds;
  truths_[negation(lit)] = kFails;
  depths_[var_of(lit)] = level();
  reasons_[var_of(lit)] = reason;
  trail_.push_back(lit);
}

bool Search::visit_watches(Lit failed) {
  std::vector<Watch>& watches = watches_[failed];
  auto kept = watches.begin();
  for (auto next = kept; next != watches.end(); ++next) {
    if (truths_[next->blocker] == kHolds) {
      *kept++ = *next;
      continue;
    }
    const std::span<Lit> clause = literals(next->clause);
    const Lit other = clause[0] ^ clause[1] ^ failed;
    const auto spare =
        truths_[other] == kHolds
            ? clause.end()
            : std::find_if(clause.begin() + 2, clause.end(), [&](Lit lit) { return truths_[lit] != kFails; });
    if (spare != clause.end()) {
      clause[0] = other;
      clause[1] = std::exchange(*spare, failed);
      watches_[clause[1]].push_back({next->clause, other});
      continue;
    }
    *kept++ = {next->clause, other};
    if (truths_[other] == kOpen) assign(other, next->clause);
    if (truths_[other] == kHolds) continue;
    conflict_.assign(clause.begin(), clause.end());
    watches.erase(kept, next + 1);
    return false;
  }
  watches.erase(kept, watches.end());
  return true;
}

/// On a conflict it is false, and leaves the literals that all fail in `conflict_`.
bool Search::propagate(bool checks_sums) {
  while (propagated_ < trail_.size()) {
    if (!visit_watches(negation(trail_[propagated_++]))) return false;
  }
  Simplex& simplex = atoms_.simplex;
  for (; imposed_ < propagated_; ++imposed_) {
    const Bound* bound = atoms_.bound(trail_[imposed_]);
    if (bound != nullptr && !simplex.impose(*bound)) return take_conflict_of_sums();
  }
  return !checks_sums || simplex.check(*budget_) || take_conflict_of_sums();
}

/// Gives false.
bool Search::take_conflict_of_sums() {
  constexpr std::size_t longest_kept = 12;
  conflict_.clear();
  for (const Simplex::Cause& cause : atoms_.simplex.conflict()) {
    if (depths_[var_of(cause.bound->reason)] > 0) conflict_.push_back(negation(cause.bound->reason));
  }
  std::ranges::sort(conflict_, std::greater(), [&](Lit lit) { return std::pair(depths_[var_of(lit)], lit); });
  // With one literal of the last level, it is what will be learnt anyway.
  if (conflict_.size() > 1 && conflict_.size() <= longest_kept &&
      depths_[var_of(conflict_[0])] == depths_[var_of(conflict_[1])])
    store(conflict_, true);
  return false;
}

void Search::begin_level() {
  levels_.push_back({trail_.size(), atoms_.simplex.mark(), needed_.size(), justified_, next_root_});
}

void Search::backtrack(std::uint32_t target) {
  if (level() <= target) return;
  const Level start = levels_[target];
  levels_.resize(target);
  for (const Lit lit : std::span(trail_).subspan(start.trail)) {
    truths_[lit] = truths_[negation(lit)] = kOpen;
    phases_[var_of(lit)] = lit & 1U;
    if (bumped_in_[var_of(lit)] == query_) heap_.insert(var_of(lit));
  }
  trail_.resize(start.trail);
  propagated_ = imposed_ = start.trail;
  atoms_.simplex.undo(start.bounds);

  for (const Lit lit : std::span(needed_).subspan(start.needed)) is_needed_[var_of(lit)] = 0;
  needed_.resize(start.needed);
  justified_ = start.justified;
  next_root_ = start.roots;
}

/// At level 0, with all propagated. It drops the clauses that hold for good, and the longer learnt ones that
/// were of no use lately.
void Search::collect_garbage() {
  const Lits old = std::exchange(arena_, {});
  Lits stamps;
  for (std::size_t id = 0; id < old.size(); id += kHeader + old[id]) {
    if (old[id + 1] != 0) stamps.push_back(old[id + 1]);
  }
  const auto middle = stamps.begin() + (std::ssize(stamps) / 2);
  std::ranges::nth_element(stamps, middle);
  for (std::vector<Watch>& watches : watches_) watches.clear();
  learnt_count_ = 0;
  Lits clause;
  for (std::size_t id = 0; id < old.size(); id += kHeader + old[id]) {
    const Lit stamp = old[id + 1];
    clause.assign(&old[id + kHeader], &old[id + kHeader] + old[id]);
    if (std::ranges::any_of(clause, [&](Lit lit) { return holds(lit); })) continue;
    std::erase_if(clause, [&](Lit lit) { return truths_[lit] == kFails; });
    if (stamp != 0 && clause.size() > 3 && stamp < *middle) continue;
    const ClauseId kept = store(clause, stamp != 0);
    arena_[kept + 1] = stamp;
  }
  most_learnt_ = std::max(most_learnt_ + 200, learnt_count_ + 1000);
}

}  // namespace hone::arithmetic
