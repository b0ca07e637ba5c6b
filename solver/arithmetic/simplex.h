#pragma once

#include <array>
#include <queue>
#include <span>
#include <vector>

#include "hone/core/budget.h"
#include "hone/solver/arithmetic/rational.h"

namespace hone::arithmetic {

/// A plain variable, or the name of a sum of such.
using Quantity = std::uint32_t;

struct Summand {
  Quantity quantity;
  Rational factor;

  bool operator==(const Summand&) const = default;
  template <class H>
  friend H AbslHashValue(H state, const Summand& summand) {
    return H::combine(std::move(state), summand.quantity, summand.factor);
  }
};
/// In the order of the quantities, with no factor of zero.
using Sum = std::vector<Summand>;

/// `sum + factor * other`.
Sum plus(Sum sum, const Rational& factor, const Sum& other);

struct Bound {
  Quantity quantity;
  bool is_upper;
  Amount limit;
  std::uint32_t reason;  ///< The caller's own.
};

/// Decides bounds on linear sums over the rationals, after Dutertre and de Moura (CAV 2006). The tableau has
/// rows only for plain variables. The row of a sum is worked out when that leaves its bounds, so a sum
/// without bounds costs next to nothing.
class Simplex {
 public:
  /// With these weights, the bounds add up to a contradiction.
  struct Cause {
    const Bound* bound;
    Rational weight;
  };

  Quantity add_variable();
  /// Of plain variables.
  Quantity add_sum(Sum sum);
  /// Empty for a plain variable.
  const Sum& definition(Quantity quantity) const { return definitions_[quantity]; }
  /// The sums that a plain variable is in.
  std::span<const Quantity> uses(Quantity variable) const { return uses_[variable]; }

  /// The bound must live until it is undone. False on a conflict.
  bool impose(const Bound& bound);
  const Bound* bound(Quantity quantity, bool is_upper) const {
    return states_[quantity].bounds[is_upper ? 1 : 0];
  }
  std::size_t mark() const { return trail_.size(); }
  void undo(std::size_t mark);

  /// False on a conflict. It may be called again after `Interrupted`.
  bool check(const Budget& budget);
  std::span<const Cause> conflict() const { return conflict_; }

  /// After a check, these keep all bounds.
  Amount value(Quantity quantity) const;
  /// A size for the infinitesimal with which they still do.
  Rational tiny_size() const;
  /// A plain variable in terms of quantities that can be moved freely. Empty if it is such a one.
  const Sum& row(Quantity variable) const { return rows_[variable]; }

 private:
  struct State {
    std::array<const Bound*, 2> bounds = {};
    bool is_basic = false;
    bool is_suspect = false;
    bool has_moved = false;
  };

  void suspect(Quantity quantity);
  void note_move(Quantity quantity);
  void move(Quantity independent, const Amount& change);
  Sum row_of_sum(Quantity sum) const;
  bool repair(const Bound& broken, const Amount& value, bool by_order);
  void pivot(Quantity leaving, Sum row, Quantity entering);
  void substitute(Quantity basic, Quantity replaced, const Sum& replacement);
  void leave_column(Quantity column, Quantity basic);

  std::vector<State> states_;
  std::vector<Amount> values_;  // Not kept for a basic sum.
  std::vector<Sum> definitions_;
  std::vector<std::vector<Quantity>> uses_;
  std::vector<Sum> rows_;
  std::vector<std::vector<Quantity>> columns_;
  Sum merged_;

  std::vector<std::pair<const Bound*, const Bound*>> trail_;  // Each with the one that it replaced.
  std::vector<Quantity> moved_;
  std::priority_queue<Quantity, std::vector<Quantity>, std::greater<>> suspects_;
  std::vector<Cause> conflict_;
};

}  // namespace hone::arithmetic
