#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "hone/core/walk.h"
#include "hone/solver/solver.h"

namespace hone::detail {

/// Finds the combinations of values that some terms can take under a guard, and remembers them.
class SuccessorValues {
 public:
  /// A constant for each term; nothing stands for any value.
  using Row = std::vector<std::optional<Term>>;

  /// Past `most_rows`, unless that is 0, the term with the most values is given up.
  SuccessorValues(Backend& backend, std::size_t most_rows) : backend_(backend), most_rows_(most_rows) {}

  /// The result is valid until the next call.
  const std::vector<Row>& operator()(Term guard, const std::vector<Term>& terms);

 private:
  std::optional<std::vector<Row>> by_cases(Term guard, const std::vector<Term>& terms);
  std::vector<Row> by_solver(Term guard, const std::vector<Term>& terms);

  Backend& backend_;
  std::size_t most_rows_;
  std::unique_ptr<Solver> solver_;
  absl::flat_hash_map<std::pair<Term, std::vector<Term>>, std::vector<Row>> solved_;
  /// Splitting is tried only while it succeeds about as often as it fails.
  int splitting_credit_ = 8;
};

/// The formula that `term` has the constant's value.
Term has_value(Context& ctx, Term term, Term constant);

}  // namespace hone::detail
