#pragma once

#include <vector>

#include "hone/analysis/engines/bits/detail/cnf.h"
#include "hone/solver/sat_solver.h"

namespace hone::bits {

/// A CDCL solver for millions of small queries about one circuit. It assigns only the cones of the query and
/// of the added clauses. Any other gate is a function of its operands, so it can always be given a value.
/// It may be copied.
class ConeSolver final : public SatSolver {
 public:
  /// Both outlive it.
  ConeSolver(const Cnf& cnf, const Budget& budget);

  void add_clause(std::span<const Lit> clause) override;
  bool solve(std::span<const Lit> assumptions, std::span<const Lit> clause) override {
    return *solve_within(assumptions, clause, UINT64_MAX);
  }
  /// Nothing after so many conflicts.
  std::optional<bool> solve_within(std::span<const Lit> assumptions, std::span<const Lit> clause,
                                   std::uint64_t conflicts);
  bool holds(Lit lit) override { return values_[lit] == kHolds; }
  bool is_in_core(Lit lit) override { return core_marks_[lit] == query_; }
  /// Drops the cones of the earlier queries, which are otherwise kept.
  void change_subject() override;

  /// Adds their cones.
  void include(std::span<const Lit> roots);
  std::span<const Var> domain() const { return domain_; }
  /// How many assignments it has propagated, as a measure of time that is the same in each run.
  std::uint64_t work() const { return work_; }

 private:
  using Truth = std::int8_t;
  using ClauseId = std::uint32_t;  ///< A place in the arena.

  static constexpr Truth kFails = -1;
  static constexpr Truth kOpen = 0;
  static constexpr Truth kHolds = 1;
  /// Both literals of a variable outside the domain have this, which counts as true.
  static constexpr Truth kOutside = 2;
  static constexpr ClauseId kNoClause = UINT32_MAX;
  static constexpr std::uint32_t kHeader =
      2;  ///< The size; and when it was last of use, or 0 once it is dropped.

  struct Watch {
    ClauseId clause;
    Lit blocker;
  };

  std::span<Lit> literals(ClauseId clause) { return {&arena_[clause + kHeader], arena_[clause]}; }
  std::uint32_t level() const { return static_cast<std::uint32_t>(level_starts_.size()); }

  // cone_solver.cc
  ClauseId store(std::span<const Lit> clause);
  void detach(ClauseId clause);
  bool simplify(std::span<const Lit> clause);
  void add_simplified();
  void assign(Lit lit, ClauseId reason);
  template <bool kAtRoot>
  ClauseId propagate();
  void backtrack(std::uint32_t target);
  void reset();
  void collect_garbage();

  // cone_search.cc
  std::optional<bool> search(std::uint64_t conflicts);
  bool resolve(ClauseId conflict);
  void analyse(ClauseId conflict);
  bool is_implied(Lit lit, int depth);
  void bump();
  void find_core(Lit failed);
  Lit pick();

  const Cnf* cnf_;
  const Budget* budget_;
  Lit switch_;  ///< Assumed in each query. The clauses with its negation go when that ends.
  bool is_contradictory_ = false;

  std::vector<std::uint32_t> arena_;
  std::size_t garbage_ = 0;
  std::vector<std::vector<Watch>> watches_;
  std::vector<ClauseId> learnt_;
  std::vector<ClauseId> passing_;
  std::size_t most_learnt_ = 2000;

  std::vector<Truth> values_;  ///< By literal.
  std::vector<std::uint32_t> levels_;
  std::vector<ClauseId> reasons_;
  std::vector<std::uint8_t> phases_;
  Lits trail_;
  std::vector<std::uint32_t> level_starts_;
  std::size_t propagated_ = 0;

  std::vector<Var> domain_;
  std::vector<std::uint8_t> is_inside_;
  std::size_t lasting_ = 0;  ///< So many at the start of the domain belong to the added clauses.

  std::vector<Var> bumped_;  ///< Decided from the end. An entry counts if it is at its variable's rank.
  std::vector<std::uint32_t> ranks_;
  std::size_t bumped_cursor_ = 0;
  std::size_t domain_cursor_ = 0;

  Lits assumed_;
  Lits clause_;
  std::vector<std::uint8_t> seen_;
  std::vector<Var> touched_;
  std::vector<std::uint32_t> core_marks_;
  std::uint32_t query_ = 1;
  std::uint32_t clock_ = 1;
  std::uint64_t work_ = 0;
};

}  // namespace hone::bits
