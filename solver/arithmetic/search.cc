// The main loop of a `Search`, and what it learns from conflicts.

#include "hone/solver/arithmetic/search.h"

#include <algorithm>

namespace hone::arithmetic {
namespace {

/// 1, 1, 2, 1, 1, 2, 4 and so on, from 1 (Luby, Sinclair and Zuckerman, 1993).
std::uint64_t luby(std::uint64_t index) {
  while (!std::has_single_bit(index + 1)) index -= std::bit_floor(index) - 1;
  return (index + 1) / 2;
}

}  // namespace

using bits::kNoLit;
using bits::negation;
using bits::var_of;

void Search::restart(std::uint32_t assumed) {
  // Garbage is collected only where nothing is decided.
  backtrack(learnt_count_ > most_learnt_ ? 0 : assumed);
  budget_->poll();
}

Answer Search::solve(std::span<const Lit> assumptions) {
  constexpr std::uint64_t restart_unit = 100;
  constexpr std::uint64_t free_splits = 120;
  backtrack(0);
  ++query_;
  heap_.clear();
  core_.clear();
  tiny_size_.reset();
  splits_ = 0;
  const std::uint64_t first_conflict = conflicts_;

  std::uint64_t restarts = 1;
  for (std::uint64_t next_restart = conflicts_ + restart_unit; !is_contradictory_;) {
    if (!propagate(level() >= assumptions.size())) {
      is_contradictory_ = !resolve();
      if (conflicts_ < next_restart) continue;
      next_restart = conflicts_ + (restart_unit * luby(++restarts));
      restart(static_cast<std::uint32_t>(assumptions.size()));
      continue;
    }
    if (level() == 0 && learnt_count_ > most_learnt_) collect_garbage();
    const bool assumes = level() < assumptions.size();
    Lit decision = assumes ? assumptions[level()] : pick();
    if (decision == kNoLit) {
      const std::optional<Quantity> fractional = fractional_variable();
      if (!fractional) return Answer::Sat;
      if (++splits_ > free_splits + ((conflicts_ - first_conflict) / 4)) return Answer::Unknown;
      decision = split(*fractional);
    }
    if (truths_[decision] == kFails) {
      find_core(decision);
      break;
    }
    begin_level();
    if (truths_[decision] == kOpen) assign(decision, kNoClause);
    if (assumes) need(decision);
  }
  return Answer::Unsat;
}

/// What the conflicts of this query have been about comes first.
Lit Search::pick() {
  while (!heap_.empty()) {
    if (const Lit lit = bits::lit_of(heap_.pop()); truths_[lit] == kOpen) return likelier(lit);
  }
  return justify_all();
}

/// False if no assumption has a part in the conflict.
bool Search::resolve() {
  const auto depth = [&](Lit lit) { return depths_[var_of(lit)]; };
  // Sums are not checked between the assumptions, so a conflict may be one of an earlier level.
  backtrack(conflict_.empty() ? 0 : depth(std::ranges::max(conflict_, {}, depth)));
  if (level() == 0) return false;
  ++conflicts_;
  analyse();
  heap_.decay();
  if (learnt_.size() > 1)
    std::iter_swap(learnt_.begin() + 1, std::ranges::max_element(std::span(learnt_).subspan(1), {}, depth));
  backtrack(learnt_.size() > 1 ? depth(learnt_[1]) : 0);
  assign(learnt_[0], learnt_.size() > 1 ? store(learnt_, true) : kNoClause);
  return true;
}

/// Leaves the clause of the first unique implication point in `learnt_`.
void Search::analyse() {
  learnt_.assign(1, kNoLit);
  touched_.clear();
  std::size_t open = 0;
  std::size_t place = trail_.size();
  for (std::span<const Lit> clause = conflict_;;) {
    for (const Lit lit : clause) {
      const Var var = var_of(lit);
      if (depths_[var] == 0 || std::exchange(seen_[var], 1) != 0) continue;
      touched_.push_back(var);
      heap_.bump(var);
      bumped_in_[var] = query_;
      depths_[var] == level() ? void(++open) : learnt_.push_back(lit);
    }
    while (seen_[var_of(trail_[--place])] == 0) {
    }
    if (--open == 0) break;
    const ClauseId reason = reasons_[var_of(trail_[place])];
    if (arena_[reason + 1] != 0) arena_[reason + 1] = static_cast<Lit>(conflicts_);
    clause = literals(reason);
  }
  learnt_[0] = negation(trail_[place]);
  learnt_.erase(
      std::remove_if(learnt_.begin() + 1, learnt_.end(), [&](Lit lit) { return is_implied(lit, 0); }),
      learnt_.end());
  for (const Var var : touched_) seen_[var] = 0;
}

/// Whether the other literals of the learnt clause make this one fail. Marks 1 for yes, and 2 for no.
bool Search::is_implied(Lit lit, int depth) {
  constexpr int deepest = 20;
  const Var var = var_of(lit);
  if (depths_[var] == 0 || (depth > 0 && seen_[var] != 0)) return depths_[var] == 0 || seen_[var] == 1;
  if (reasons_[var] == kNoClause || depth > deepest) return false;
  const bool implied = std::ranges::all_of(literals(reasons_[var]), [&](Lit other) {
    return var_of(other) == var || is_implied(other, depth + 1);
  });
  if (depth > 0) {
    seen_[var] = implied ? 1 : 2;
    touched_.push_back(var);
  }
  return implied;
}

void Search::find_core(Lit failed) {
  core_.push_back(failed);
  touched_.assign(depths_[var_of(failed)] > 0 ? 1 : 0, var_of(failed));
  for (std::size_t next = 0; next < touched_.size(); ++next) {
    const Var var = touched_[next];
    seen_[var] = 1;
    if (reasons_[var] == kNoClause) {
      core_.push_back(bits::negated_if(bits::lit_of(var), !holds(bits::lit_of(var))));
      continue;
    }
    for (const Lit lit : literals(reasons_[var])) {
      if (depths_[var_of(lit)] > 0 && std::exchange(seen_[var_of(lit)], 1) == 0)
        touched_.push_back(var_of(lit));
    }
  }
  for (const Var var : touched_) seen_[var] = 0;
  std::ranges::sort(core_);
}

}  // namespace hone::arithmetic
