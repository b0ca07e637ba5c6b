#pragma once

#include <algorithm>

#include "hone/solver/arithmetic/activity_heap.h"
#include "hone/solver/arithmetic/atoms.h"
#include "hone/solver/solver.h"

namespace hone::arithmetic {

/// Conflict-driven search over a circuit whose leaves may be linear bounds. It assigns only what a query
/// needs: it stops when each root is justified by the values of its operands, and leaves the rest open.
class Search {
 public:
  explicit Search(const Budget& budget);

  // These end the last query, and with it its model.
  Lit add_input();
  Lit add_conjunction(Lits operands);
  Lit add_choice(Lit condition, Lit then, Lit otherwise);
  /// `sum <= limit`, or `sum < limit`.
  Lit add_atom(Sum sum, const Rational& limit, bool is_strict);
  Quantity add_variable(bool is_integer);
  /// One of these must hold in every query.
  void require_any(Lits options);
  /// The same, but a query looks at it only if it needs an atom on the variable. Whatever values the earlier
  /// variables have, some value of this one must meet all its definitions.
  void define(Quantity variable, Lits options);
  /// A marker always holds. A query that needs it also needs these markers; or the condition and the marker
  /// of its branch; or proper values for these variables.
  Lit add_marker(const Lits& markers);
  Lit add_marker(Lit condition, Lit then, Lit otherwise);
  Lit add_marker(const Sum& variables);
  /// A query that needs the input also needs the marker, and one of the options, which must always hold.
  void attach(Lit input, Lit marker, Lits options);

  /// `Unknown` if it finds no end of splitting on integers.
  Answer solve(std::span<const Lit> assumptions);
  /// After `Sat`.
  bool holds(Lit lit) const { return truths_[lit] == kHolds; }
  Rational value(Quantity variable);
  bool is_needed(Lit lit) const { return is_needed_[bits::var_of(lit)] != 0; }
  /// After `Unsat`.
  bool is_in_core(Lit assumption) const { return std::ranges::binary_search(core_, assumption); }

  std::size_t size() const { return nodes_.size(); }
  std::uint64_t conflicts() const { return conflicts_; }

 private:
  using ClauseId = std::uint32_t;  ///< A place in the arena.

  static constexpr std::int8_t kFails = -1;
  static constexpr std::int8_t kOpen = 0;
  static constexpr std::int8_t kHolds = 1;
  static constexpr ClauseId kNoClause = UINT32_MAX;
  /// The size; and for a learnt clause the number of conflicts when it was last of use, or else 0.
  static constexpr std::uint32_t kHeader = 2;

  struct Node {
    enum class Kind : std::uint8_t { Input, Atom, And, Choice, Variables };
    Kind kind;
    std::uint32_t first = 0;  ///< Among the `operands_`, which for `Variables` are no literals.
    std::uint32_t count = 0;
  };
  struct Watch {
    ClauseId clause;
    Lit blocker;
  };
  /// What a decision level began with.
  struct Level {
    std::size_t trail;
    std::size_t bounds;

    std::size_t needed;
    std::size_t justified;
    std::size_t roots;
  };

  std::uint32_t level() const { return static_cast<std::uint32_t>(levels_.size()); }
  std::span<Lit> literals(ClauseId clause) { return {&arena_[clause + kHeader], arena_[clause]}; }
  std::span<const Lit> operands(const Node& node) const {
    return std::span(operands_).subspan(node.first, node.count);
  }

  // circuit.cc
  Lit add_node(Node::Kind kind, std::span<const Lit> operands = {});
  Lit atom(const Atoms::Normal& normal);
  void add_clause(Lits clause);
  Lit required(Lits options);
  Lit holding(Node::Kind kind, std::span<const Lit> operands);

  // propagation.cc
  ClauseId store(std::span<const Lit> clause, bool is_learnt);
  void assign(Lit lit, ClauseId reason);

  bool visit_watches(Lit failed);
  bool propagate(bool checks_sums);
  bool take_conflict_of_sums();
  void begin_level();
  void backtrack(std::uint32_t target);
  void restart(std::uint32_t assumed);
  void collect_garbage();

  // search.cc
  bool resolve();
  void analyse();
  bool is_implied(Lit lit, int depth);
  void find_core(Lit failed);
  Lit pick();

  // justification.cc
  void need(Lit lit);
  Lit justify_all();
  Lit justify(Lit lit);
  Lit justify_any(std::span<const Lit> negated_options);
  Lit likelier(Lit lit) const;
  std::optional<Quantity> fractional_variable() const;
  Lit split(Quantity variable);

  const Budget* budget_;
  Atoms atoms_;
  std::vector<Node> nodes_;
  Lits operands_;
  Lits roots_;
  std::vector<Lits> definitions_;  // For a sum, those of its variables.
  bool is_contradictory_ = false;

  Lits arena_;

  std::vector<std::vector<Watch>> watches_;
  std::size_t learnt_count_ = 0;
  std::size_t most_learnt_ = 3000;

  std::vector<std::int8_t> truths_;  // By literal.
  std::vector<std::uint32_t> depths_;
  std::vector<ClauseId> reasons_;
  std::vector<std::uint8_t> phases_;
  Lits trail_;
  std::vector<Level> levels_;
  std::size_t propagated_ = 0;
  std::size_t imposed_ = 0;

  Lits needed_;  // They hold, and the model rests on them.
  std::vector<std::uint8_t> is_needed_;
  std::size_t justified_ = 0;
  std::size_t next_root_ = 0;

  ActivityHeap heap_;
  std::vector<std::uint64_t> bumped_in_;  // The last query.
  std::uint64_t query_ = 0;
  std::uint64_t conflicts_ = 0;
  std::uint64_t splits_ = 0;

  Lits conflict_;
  Lits learnt_;
  Lits core_;
  std::vector<std::uint8_t> seen_;
  std::vector<Var> touched_;
  std::optional<Rational> tiny_size_;
};

}  // namespace hone::arithmetic
