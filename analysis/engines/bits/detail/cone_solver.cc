// The clauses, the domain and propagation. At the root, propagation ignores the domain, so that no watch is
// left on a literal that stays false.

#include "hone/analysis/engines/bits/detail/cone_solver.h"

#include <algorithm>
#include <ranges>

namespace hone::bits {

ConeSolver::ConeSolver(const Cnf& cnf, const Budget& budget)
    : cnf_(&cnf), budget_(&budget), switch_(lit_of(static_cast<Var>(cnf.size()))) {
  const std::size_t variables = cnf.size() + 1;
  watches_.resize(2 * variables);
  values_.assign(2 * variables, kOutside);
  core_marks_.resize(2 * variables);
  levels_.resize(variables);
  reasons_.resize(variables);
  phases_.assign(variables, 1);
  is_inside_.resize(variables);
  ranks_.resize(variables);
  seen_.resize(variables);
  values_[switch_] = values_[negation(switch_)] = kOpen;
  assign(kOne, kNoClause);
  for (std::size_t i = 0; i < cnf.clauses.size(); ++i) {
    if (simplify(cnf.clauses[i])) add_simplified();
  }
}

void ConeSolver::include(std::span<const Lit> roots) {
  const auto enter = [&](Lit lit) {
    if (std::exchange(is_inside_[var_of(lit)], 1) != 0) return;
    domain_.push_back(var_of(lit));
    if (values_[lit] == kOutside) values_[lit] = values_[negation(lit)] = kOpen;
  };
  std::size_t next = domain_.size();
  for (const Lit root : roots) enter(root);
  for (; next < domain_.size(); ++next) {
    for (const Lit operand : cnf_->operands[domain_[next]]) enter(operand);
  }
}

void ConeSolver::change_subject() {
  reset();
  for (const Var var : std::span(domain_).subspan(lasting_)) {
    is_inside_[var] = 0;
    if (const Lit lit = lit_of(var); values_[lit] == kOpen) values_[lit] = values_[negation(lit)] = kOutside;
  }
  domain_.resize(lasting_);
}

void ConeSolver::add_clause(std::span<const Lit> clause) {
  change_subject();
  if (!simplify(clause)) return;
  include(clause_);
  lasting_ = domain_.size();
  add_simplified();
}

/// Into `clause_`, at the root. False if it always holds.
bool ConeSolver::simplify(std::span<const Lit> clause) {
  clause_.clear();
  for (const Lit lit : clause) {
    if (values_[lit] == kHolds) return false;
    if (values_[lit] != kFails) clause_.push_back(lit);
  }
  std::ranges::sort(clause_, std::greater());
  clause_.erase(std::ranges::unique(clause_).begin(), clause_.end());
  return std::ranges::adjacent_find(clause_, {}, var_of) == clause_.end();
}

void ConeSolver::add_simplified() {
  if (clause_.size() > 1) {
    store(clause_);
  } else if (clause_.empty()) {
    is_contradictory_ = true;
  } else {
    assign(clause_[0], kNoClause);
    is_contradictory_ |= propagate<true>() != kNoClause;
  }
}

ConeSolver::ClauseId ConeSolver::store(std::span<const Lit> clause) {
  const auto id = static_cast<ClauseId>(arena_.size());
  arena_.insert(arena_.end(), {static_cast<std::uint32_t>(clause.size()), clock_});
  arena_.insert(arena_.end(), clause.begin(), clause.end());
  watches_[clause[0]].push_back({id, clause[1]});
  watches_[clause[1]].push_back({id, clause[0]});
  return id;
}

void ConeSolver::detach(ClauseId clause) {
  for (const Lit watched : literals(clause).first(2)) {
    std::vector<Watch>& watches = watches_[watched];
    *std::ranges::find(std::views::reverse(watches), clause, &Watch::clause) = watches.back();
    watches.pop_back();
  }
  arena_[clause + 1] = 0;
  garbage_ += arena_[clause] + kHeader;
}

void ConeSolver::assign(Lit lit, ClauseId reason) {
  values_[lit] = kHolds;
  values_[negation(lit)] = kFails;
  levels_[var_of(lit)] = level();
  reasons_[var_of(lit)] = reason;
  trail_.push_back(lit);
}

template <bool kAtRoot>
ConeSolver::ClauseId ConeSolver::propagate() {
  const Truth* const values = values_.data();
  const auto satisfies = [values](Lit lit) { return kAtRoot ? values[lit] == kHolds : values[lit] > kOpen; };
  ClauseId conflict = kNoClause;
  while (conflict == kNoClause && propagated_ < trail_.size()) {
    const Lit failed = negation(trail_[propagated_++]);
    ++work_;
    std::vector<Watch>& watches = watches_[failed];
    Watch* end = watches.data() + watches.size();
    for (Watch* watch = watches.data(); watch != end; ++watch) {
      if (satisfies(watch->blocker)) continue;
      Lit* const lits = &arena_[watch->clause + kHeader];
      const Lit other = lits[0] ^ lits[1] ^ failed;
      watch->blocker = other;
      if (satisfies(other)) continue;
      lits[0] = other;
      Lit* const last = lits + arena_[watch->clause];
      Lit* const spare = std::find_if(lits + 2, last, [values](Lit lit) { return values[lit] != kFails; });
      if (spare != last) {
        lits[1] = std::exchange(*spare, failed);
        watches_[lits[1]].push_back(*watch);
        *watch-- = *--end;
        continue;
      }
      lits[1] = failed;
      if (values[other] == kFails) {
        conflict = watch->clause;
        break;
      }
      assign(other, watch->clause);
    }
    watches.resize(static_cast<std::size_t>(end - watches.data()));
  }
  return conflict;
}
template ConeSolver::ClauseId ConeSolver::propagate<true>();
template ConeSolver::ClauseId ConeSolver::propagate<false>();

void ConeSolver::backtrack(std::uint32_t target) {
  if (level() <= target) return;
  std::size_t cursor = bumped_cursor_;
  for (const Lit lit : std::span(trail_).subspan(level_starts_[target])) {
    values_[lit] = values_[negation(lit)] = kOpen;
    phases_[var_of(lit)] = lit & 1U;
    cursor = std::max<std::size_t>(cursor, ranks_[var_of(lit)]);
  }
  bumped_cursor_ = cursor;
  domain_cursor_ = 0;
  propagated_ = level_starts_[target];
  trail_.resize(propagated_);
  level_starts_.resize(target);
}

void ConeSolver::reset() {
  backtrack(0);
  for (const ClauseId clause : passing_) detach(clause);
  passing_.clear();
  // Learnt units can refute the passing clause at the root.
  if (values_[switch_] == kOpen) return;
  values_[switch_] = values_[negation(switch_)] = kOpen;
  std::erase(trail_, negation(switch_));
  propagated_ = trail_.size();
}

/// At the root. Drops the half of the learnt clauses that were of use longest ago, if there are too many.
void ConeSolver::collect_garbage() {
  if (learnt_.size() > most_learnt_) {
    std::ranges::sort(learnt_, {}, [&](ClauseId clause) { return std::pair(arena_[clause + 1], clause); });
    for (const ClauseId clause : std::span(learnt_).first(learnt_.size() / 2)) {
      if (arena_[clause] > 2) arena_[clause + 1] = 0;
    }
    most_learnt_ += most_learnt_ / 50;
  }
  std::ranges::sort(learnt_);
  std::ranges::sort(passing_);
  const std::vector<std::uint32_t> old = std::exchange(arena_, {});
  const std::vector<ClauseId> learnt = std::exchange(learnt_, {});
  const std::vector<ClauseId> passing = std::exchange(passing_, {});
  for (std::vector<Watch>& watches : watches_) watches.clear();
  for (ClauseId id = 0; id < old.size(); id += old[id] + kHeader) {
    const std::span<const Lit> lits(&old[id + kHeader], old[id]);
    if (old[id + 1] == 0 || std::ranges::any_of(lits, [&](Lit lit) { return holds(lit); })) continue;
    const ClauseId moved = store(lits);
    arena_[moved + 1] = old[id + 1];
    if (lits.size() > 2 && std::ranges::binary_search(learnt, id)) learnt_.push_back(moved);
    if (std::ranges::binary_search(passing, id)) passing_.push_back(moved);
  }
  garbage_ = 0;
}

}  // namespace hone::bits
