#include "hone/checkers/certifier/detail/clausal_proof.h"

#include <algorithm>
#include <ranges>

#include <absl/hash/hash.h>

#include "hone/core/diagnostics.h"
#include "hone/core/unwinding.h"

namespace hone::detail {
namespace {

/// It only finds clauses to set aside, so a collision costs nothing but time.
std::uint64_t hash_of_set(std::span<const bits::Lit> clause) {
  constexpr std::uint64_t odd = 0x9e3779b97f4a7c15;
  std::uint64_t sum = 0;
  for (const bits::Lit lit : clause) sum += (((lit + 1) * odd) ^ (((lit + 1) * odd) >> 29U)) * odd;
  return sum;
}

}  // namespace

ClausalProof::Clause ClausalProof::store(std::span<const Lit> clause) {
  if (arena_.size() + clause.size() + 2 >= kNoClause) throw Unsupported("a clausal proof of over 16 GiB");
  const auto made = static_cast<Clause>(arena_.size());
  arena_.insert(arena_.end(), {0, Kept});
  arena_.insert(arena_.end(), clause.begin(), clause.end());
  std::sort(arena_.begin() + made + 2, arena_.end());
  arena_.erase(std::unique(arena_.begin() + made + 2, arena_.end()), arena_.end());
  arena_[made] = static_cast<std::uint32_t>(arena_.size()) - made - 2;
  // An empty clause is one whose literal is false.
  if (clause.empty()) {
    arena_.push_back(bits::kZero);
    arena_[made] = 1;
  }
  const std::size_t count = std::max<std::size_t>(reasons_.size(), bits::var_of(arena_.back()) + 1);
  reasons_.resize(count, kNoClause);
  by_hash_[hash_of_set(literals(made))] = made;
  return made;
}

void ClausalProof::add_premise(std::span<const Lit> clause) { premises_.push_back(store(clause)); }

bool ClausalProof::refutes(std::span<const std::uint32_t> lemmas) {
  add_premise(std::array{bits::kOne});
  is_true_.resize(2 * reasons_.size());
  is_marked_.resize(reasons_.size());
  for (auto& lists : watches_) lists.resize(is_true_.size());
  for (std::size_t i = 0; i < premises_.size() && conflict_ == kNoClause; ++i) insert(premises_[i]);
  read(lemmas);
  if (conflict_ == kNoClause) return false;
  if (tier(conflict_) != Used) watch(conflict_, Used);
  mark_reasons(literals(conflict_));
  return std::ranges::all_of(std::views::reverse(events_), [&](const Event& event) {
    if (!event.is_lemma) {
      if (tier(event.clause) == Forgotten) watch(event.clause, Kept);
      return true;
    }
    undo(event.trail_before);
    return std::exchange(tier(event.clause), Retracted) != Used || follows(event.clause);
  });
}

/// Takes the lemmas on trust, up to the first conflict.
void ClausalProof::read(std::span<const std::uint32_t> lemmas) {
  for (std::size_t start = 0, end = 0; end < lemmas.size() && conflict_ == kNoClause; ++end) {
    if (lemmas[end] < is_true_.size()) continue;
    if (lemmas[end] < UnwindingProof::kForgotten) return;
    const std::span<const Lit> clause = lemmas.subspan(start, end - start);
    start = end + 1;
    if (constexpr std::size_t between_polls = 1024; events_.size() % between_polls == 0) budget_.poll();
    if (lemmas[end] == UnwindingProof::kForgotten) {
      forget(clause);
    } else {
      events_.push_back({store(clause), static_cast<std::uint32_t>(trail_.size()), true});
      insert(events_.back().clause);
    }
  }
}

void ClausalProof::forget(std::span<const Lit> clause) {
  const auto found = by_hash_.extract(hash_of_set(clause));
  if (found.empty()) return;
  watch(found.mapped(), Forgotten);
  events_.push_back({found.mapped(), 0, false});
}

void ClausalProof::insert(Clause clause) {
  const std::span<Lit> lits = literals(clause);
  const auto open =
      std::ranges::partition(lits, [&](Lit lit) { return !is_false(lit); }).begin() - lits.begin();
  watch(clause, Kept);
  if (open == 0) conflict_ = clause;
  if (open != 1 || is_true_[lits[0]] != 0) return;
  assign(lits[0], clause);
  conflict_ = propagate();
}

/// Its watches in another tier are dropped when they are next met.
void ClausalProof::watch(Clause clause, Tier level) {
  tier(clause) = level;
  const std::span<Lit> lits = literals(clause);
  if (lits.size() < 2) return;
  watches_.at(level)[lits[0]].push_back({clause, lits[1]});
  watches_.at(level)[lits[1]].push_back({clause, lits[0]});
}

void ClausalProof::assign(Lit lit, Clause reason) {
  is_true_[lit] = 1;
  reasons_[bits::var_of(lit)] = reason;
  trail_.push_back(lit);
}

void ClausalProof::undo(std::size_t size) {
  for (; trail_.size() > size; trail_.pop_back())
    is_true_[trail_.back()] = is_marked_[bits::var_of(trail_.back())] = 0;
  heads_.fill(size);
}

ClausalProof::Clause ClausalProof::propagate() {
  for (std::size_t level = 0; level < heads_.size();) {
    std::size_t& head = heads_.at(level);
    if (head == trail_.size()) {
      ++level;
      continue;
    }
    const Clause conflict = visit(bits::negation(trail_[head++]), static_cast<Tier>(level));
    if (conflict != kNoClause) return conflict;
    level = 0;
  }
  return kNoClause;
}

ClausalProof::Clause ClausalProof::visit(Lit falsified, Tier level) {
  std::vector<std::vector<Watch>>& lists = watches_[level];
  Clause conflict = kNoClause;
  std::erase_if(lists[falsified], [&](Watch& each) {
    if (conflict != kNoClause || is_true_[each.blocker] != 0) return false;
    const std::span<Lit> lits = literals(each.clause);
    if (tier(each.clause) != level || (lits[0] != falsified && lits[1] != falsified)) return true;
    if (lits[0] == falsified) std::swap(lits[0], lits[1]);
    if (is_true_[lits[0]] != 0) return false;
    const auto other = std::find_if(lits.begin() + 2, lits.end(), [&](Lit lit) { return !is_false(lit); });
    if (other != lits.end()) {
      std::swap(lits[1], *other);
      lists[lits[1]].push_back({each.clause, lits[0]});
      return true;
    }
    if (is_false(lits[0])) {
      conflict = each.clause;
    } else {
      assign(lits[0], each.clause);
    }
    return false;
  });
  return conflict;
}

void ClausalProof::mark_reasons(std::span<const Lit> clause) {
  for (std::vector<Lit> open(clause.begin(), clause.end()); !open.empty();) {
    const bits::Var var = bits::var_of(open.back());
    open.pop_back();
    const Clause reason = reasons_[var];
    if (std::exchange(is_marked_[var], 1) != 0 || reason == kNoClause) continue;
    if (tier(reason) != Used) watch(reason, Used);
    for (const Lit lit : literals(reason)) {
      if (is_marked_[bits::var_of(lit)] == 0) open.push_back(lit);
    }
  }
}

bool ClausalProof::follows(Clause lemma) {
  budget_.poll();
  const std::size_t size = trail_.size();
  const std::span<const Lit> lits = literals(lemma);
  bool holds = false;
  for (std::size_t i = 0; i < lits.size() && !holds; ++i) {
    holds = is_true_[lits[i]] != 0;
    if (holds) mark_reasons(lits.subspan(i, 1));
    if (!holds && !is_false(lits[i])) assign(bits::negation(lits[i]), kNoClause);
  }
  if (const Clause conflict = holds ? kNoClause : propagate(); conflict != kNoClause) {
    if (tier(conflict) != Used) watch(conflict, Used);
    mark_reasons(literals(conflict));
    holds = true;
  }
  undo(size);
  return holds;
}

}  // namespace hone::detail
