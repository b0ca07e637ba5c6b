// The search of `ConeSolver`. It decides the variables of recent conflicts first, and then the rest of the
// domain.

#include <algorithm>

#include "hone/analysis/engines/bits/detail/cone_solver.h"

namespace hone::bits {

std::optional<bool> ConeSolver::solve_within(std::span<const Lit> assumptions, std::span<const Lit> clause,
                                             std::uint64_t conflicts) {
  reset();
  budget_->poll();
  ++query_;
  if (is_contradictory_) return false;
  if (garbage_ > arena_.size() / 2 + 1000 || learnt_.size() > most_learnt_) collect_garbage();
  include(assumptions);
  include(clause);
  assumed_.assign({switch_});
  assumed_.insert(assumed_.end(), assumptions.begin(), assumptions.end());
  if (!clause.empty() && simplify(clause)) {
    if (clause_.empty()) return false;
    clause_.insert(clause_.begin(), negation(switch_));
    passing_.push_back(store(clause_));
  }
  bumped_cursor_ = bumped_.size();
  domain_cursor_ = 0;
  return search(conflicts);
}

std::optional<bool> ConeSolver::search(std::uint64_t conflicts) {
  std::uint64_t restart = 100;
  for (std::uint64_t count = 0; count < conflicts;) {
    if (const ClauseId conflict = level() == 0 ? propagate<true>() : propagate<false>();
        conflict != kNoClause) {
      if (!resolve(conflict)) return false;
      if (++count < restart) continue;
      restart += 100 + restart / 8;
      backtrack(0);
      is_contradictory_ = propagate<true>() != kNoClause;
      if (is_contradictory_) return false;
      budget_->poll();
      if (learnt_.size() > most_learnt_) collect_garbage();
      continue;
    }
    const Lit decision = level() < assumed_.size() ? assumed_[level()] : pick();
    if (decision == kNoLit) return true;
    if (values_[decision] == kFails) {
      find_core(decision);
      return false;
    }
    level_starts_.push_back(static_cast<std::uint32_t>(trail_.size()));
    if (values_[decision] == kOpen) assign(decision, kNoClause);
  }
  backtrack(0);
  is_contradictory_ = propagate<true>() != kNoClause;
  return std::nullopt;
}

/// False if the query has no solution, whatever its assumptions.
bool ConeSolver::resolve(ClauseId conflict) {
  is_contradictory_ = level() == 0;
  if (level() <= 1) return false;
  ++clock_;
  analyse(conflict);
  const auto by_level = [&](Lit lit) { return levels_[var_of(lit)]; };
  if (clause_.size() > 1)
    std::iter_swap(clause_.begin() + 1,
                   std::ranges::max_element(std::span(clause_).subspan(1), {}, by_level));
  backtrack(clause_.size() > 1 ? by_level(clause_[1]) : 0);
  bump();
  const ClauseId learnt = clause_.size() > 1 ? store(clause_) : kNoClause;
  if (learnt != kNoClause)
    (std::ranges::count(clause_, negation(switch_)) > 0 ? passing_ : learnt_).push_back(learnt);
  assign(clause_[0], learnt);
  return true;
}

/// Leaves the clause of the first unique implication point in `clause_`, and all that it met in `touched_`.
void ConeSolver::analyse(ClauseId conflict) {
  clause_.assign(1, kNoLit);
  touched_.clear();
  std::size_t open = 0;
  std::size_t place = trail_.size();
  for (ClauseId reason = conflict;; reason = reasons_[var_of(trail_[place])]) {
    arena_[reason + 1] = clock_;
    for (const Lit lit : literals(reason)) {
      const Var var = var_of(lit);
      if (seen_[var] != 0 || levels_[var] == 0) continue;
      seen_[var] = 1;
      touched_.push_back(var);
      if (levels_[var] == level()) {
        ++open;
      } else {
        clause_.push_back(lit);
      }
    }
    while (seen_[var_of(trail_[--place])] == 0) {
    }
    if (--open == 0) break;
  }
  clause_[0] = negation(trail_[place]);
  const std::size_t met = touched_.size();
  clause_.erase(
      std::remove_if(clause_.begin() + 1, clause_.end(), [&](Lit lit) { return is_implied(lit, 0); }),
      clause_.end());
  for (const Var var : touched_) seen_[var] = 0;
  touched_.resize(met);
}

/// Whether the other literals of the clause make this one false. Marks 1 for yes, and 2 for no.
bool ConeSolver::is_implied(Lit lit, int depth) {
  constexpr int deepest = 20;
  const Var var = var_of(lit);
  if (levels_[var] == 0 || (depth > 0 && seen_[var] != 0)) return levels_[var] == 0 || seen_[var] == 1;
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

void ConeSolver::bump() {
  if (bumped_.size() > 2 * domain_.size() + 4000) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < bumped_.size(); ++i) {
      if (const Var var = bumped_[i]; ranks_[var] == i + 1) {
        const bool stays = is_inside_[var] != 0 || i + 1000 >= bumped_.size();
        if (stays) bumped_[kept++] = var;
        ranks_[var] = stays ? static_cast<std::uint32_t>(kept) : 0;
      }
    }
    bumped_.resize(kept);
  }
  std::ranges::sort(touched_, {}, [&](Var var) { return std::pair(ranks_[var], var); });
  for (const Var var : touched_) {
    if (var == var_of(switch_)) continue;
    bumped_.push_back(var);
    ranks_[var] = static_cast<std::uint32_t>(bumped_.size());
  }
  bumped_cursor_ = bumped_.size();
}

void ConeSolver::find_core(Lit failed) {
  core_marks_[failed] = query_;
  if (levels_[var_of(failed)] == 0) return;
  seen_[var_of(failed)] = 1;
  for (std::size_t place = trail_.size(), open = 1; open > 0;) {
    const Lit lit = trail_[--place];
    if (seen_[var_of(lit)] == 0) continue;
    if (const ClauseId reason = reasons_[var_of(lit)]; reason == kNoClause) {
      core_marks_[lit] = query_;
    } else {
      for (const Lit other : literals(reason)) {
        if (levels_[var_of(other)] > 0 && std::exchange(seen_[var_of(other)], 1) == 0) ++open;
      }
    }
    seen_[var_of(lit)] = 0;
    --open;
  }
}

Lit ConeSolver::pick() {
  const auto is_open = [&](Var var) { return values_[lit_of(var)] == kOpen; };
  for (; bumped_cursor_ > 0; --bumped_cursor_) {
    if (const Var var = bumped_[bumped_cursor_ - 1]; is_open(var)) return lit_of(var) | phases_[var];
  }
  // From the end, where the leaves are.
  for (; domain_cursor_ < domain_.size(); ++domain_cursor_) {
    if (const Var var = domain_[domain_.size() - 1 - domain_cursor_]; is_open(var))
      return lit_of(var) | phases_[var];
  }
  return kNoLit;
}

}  // namespace hone::bits
