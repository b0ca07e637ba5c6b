#pragma once

#include <deque>

#include <absl/container/flat_hash_map.h>

#include "hone/core/bits/aig.h"
#include "hone/solver/arithmetic/simplex.h"

namespace hone::arithmetic {

using bits::Lit;
using bits::Lits;
using bits::Var;

/// The bounds that propositional variables stand for. The `reason` of each is its literal.
class Atoms {
 public:
  /// `quantity <= limit`, or the opposite of that.
  struct Normal {
    Quantity quantity;
    Amount limit;
    bool is_negated;
  };

  Simplex simplex;

  Quantity add_variable(bool is_integer);
  /// For `sum <= limit` or `sum < limit`, where the sum is not empty.
  Normal normalise(Sum sum, const Rational& limit, bool is_strict);
  /// The atoms of a quantity, by ascending limits.
  std::span<const Var> of(Quantity quantity) const { return by_quantity_[quantity]; }
  /// The place there of the first whose limit is not below this one.
  std::size_t rank(Quantity quantity, const Amount& limit) const;
  void add(Var var, const Normal& atom);
  /// Null unless it is an atom or the negation of one.
  const Bound* bound(Lit lit) const { return lit < bounds_.size() ? bounds_[lit] : nullptr; }
  bool holds_now(const Bound& bound) const;

  /// The plain integer variables.
  std::span<const Quantity> integers() const { return integers_; }
  bool is_integer(Quantity quantity) const { return is_integer_[quantity]; }
  /// For a variable with a fractional value: a sum of integers with one too, which the bounds that hold it
  /// in place keep from falling. Deciding that it is below the next integer gives a Gomory cut.
  std::optional<Sum> cut_for(Quantity variable) const;

 private:
  Quantity name_of(Sum sum, bool is_integer);

  std::vector<bool> is_integer_;
  std::vector<Quantity> integers_;
  absl::flat_hash_map<Sum, Quantity> names_;
  std::vector<std::vector<Var>> by_quantity_;
  std::deque<Bound> storage_;
  std::vector<const Bound*> bounds_;  // By literal.
};

}  // namespace hone::arithmetic
