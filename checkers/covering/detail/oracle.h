#pragma once

#include <map>
#include <span>
#include <vector>

#include "hone/checkers/covering/detail/random.h"
#include "hone/checkers/covering/detail/tuples.h"
#include "hone/checkers/covering/detail/work.h"

namespace hone::covering::detail {

/// Stands before the rule, whose calls are dear. It keeps every answer, and narrows a refusal down to a
/// conflict: a few cells that no allowed row has together.
class Oracle {
 public:
  Oracle(const TupleSpace& space, Rule rule, Work& work);

  bool has_rule() const { return static_cast<bool>(rule_); }
  /// The steps that each later call of the rule is charged.
  void set_price(std::int64_t steps) { price_ = steps; }
  std::int64_t price() const { return rule_ ? price_ : 0; }

  bool allows(const Row& row);
  /// For a row without a known conflict: `allows`, until the rule has agreed so often in a row that the
  /// conflicts seem to say it all. From then on true, so the caller must check what it keeps.
  bool presumes(const Row& row);
  bool is_trusting() const { return !rule_ || doubts_ == 0; }
  /// A presumption was wrong. Trust takes longer to earn from now on.
  void distrust() { doubts_ = probation_ *= 4; }
  /// Whether the row would have a known conflict through this cell. Never calls the rule.
  bool clashes(std::span<const int> row, Cell cell) const { return conflict_through(row, cell) != nullptr; }

  /// Gives the open cells of an allowed row the values of `wish`, as far as it stays allowed.
  void adopt(Row& row, const Row& wish);
  /// Gives every open cell of an allowed row a value.
  void fill(Row& row, Random& random);
  /// Changes other cells than `kept` until the row has no known conflict, or fails. Never calls the rule.
  bool evade(Row& row, std::span<const Cell> kept, Random& random) const;

 private:
  using Conflict = std::vector<Cell>;

  const Conflict* conflict_through(std::span<const int> row, Cell cell) const;
  const Conflict* conflict_in(const Row& row) const;
  bool ask(const Row& row);
  bool learn(const Row& refused);

  const TupleSpace& space_;
  Rule rule_;
  Work& work_;
  std::int64_t price_ = 0;
  std::map<Row, bool> answers_;
  std::vector<std::vector<Conflict>> conflicts_;  ///< Each is listed under the numbers of all its cells.
  std::int64_t probation_ = 16;
  std::int64_t doubts_ = probation_;
  int patience_ = 8;  ///< Learning ends once it has failed this much more often than it has worked.
};

}  // namespace hone::covering::detail
