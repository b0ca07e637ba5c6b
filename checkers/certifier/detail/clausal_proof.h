#pragma once

#include <array>

#include <absl/container/flat_hash_map.h>

#include "hone/core/bits/aig.h"
#include "hone/core/budget.h"

namespace hone::detail {

/// Checks a proof that clauses have no solution, in which each lemma follows by unit propagation. It goes
/// backwards, and so checks only the lemmas that are used (Heule, Hunt and Wetzler, FMCAD 2013).
class ClausalProof {
 public:
  explicit ClausalProof(const Budget& budget) : budget_(budget) {}

  void add_premise(std::span<const bits::Lit> clause);
  /// Once, after the premises. The lemmas are as in a `UnwindingProof`.
  bool refutes(std::span<const std::uint32_t> lemmas);

 private:
  using Lit = bits::Lit;
  using Clause = std::uint32_t;  // A place in the arena, where its size, its tier and its literals are.
  /// Propagation prefers clauses that are used anyway. One that the solver had forgotten is a last resort,
  /// since an incremental solver can take it back without saying so.
  enum Tier : std::uint8_t { Used, Kept, Forgotten, Retracted };
  static constexpr Clause kNoClause = UINT32_MAX;

  struct Watch {
    Clause clause;
    Lit blocker;
  };
  struct Event {
    Clause clause;
    std::uint32_t trail_before;
    bool is_lemma;
  };

  std::span<Lit> literals(Clause clause) { return {&arena_[clause + 2], arena_[clause]}; }
  std::uint32_t& tier(Clause clause) { return arena_[clause + 1]; }
  bool is_false(Lit lit) const { return is_true_[bits::negation(lit)] != 0; }
  Clause store(std::span<const Lit> clause);
  void insert(Clause clause);
  void read(std::span<const std::uint32_t> lemmas);
  void forget(std::span<const Lit> clause);
  void watch(Clause clause, Tier level);
  void assign(Lit lit, Clause reason);
  void undo(std::size_t size);
  Clause propagate();
  Clause visit(Lit falsified, Tier level);
  void mark_reasons(std::span<const Lit> clause);
  bool follows(Clause lemma);

  const Budget& budget_;
  std::vector<std::uint32_t> arena_;
  std::vector<Clause> premises_;
  std::vector<Event> events_;
  absl::flat_hash_map<std::uint64_t, Clause> by_hash_;
  std::array<std::vector<std::vector<Watch>>, Retracted> watches_;
  std::vector<std::uint8_t> is_true_;
  std::vector<Clause> reasons_;
  std::vector<std::uint8_t> is_marked_;  // For each variable: all that its value rests on is `Used`.
  std::vector<Lit> trail_;
  std::array<std::size_t, Retracted> heads_ = {};
  Clause conflict_ = kNoClause;
};

}  // namespace hone::detail
