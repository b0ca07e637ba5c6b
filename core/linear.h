#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "hone/core/context.h"

namespace hone {

/// A constant plus multiples of terms that are not sums themselves. No coefficient is zero.
struct LinearSum {
  std::map<Term, Number> coefficients;
  Number constant;

  /// Reads a numeric term. A product is linear only if its other factors are literal constants.
  static LinearSum of(const Context& ctx, Term term);
  /// The same, but gives up on a term that takes more than `steps` to open.
  static std::optional<LinearSum> of_at_most(const Context& ctx, Term term, std::size_t steps);

  void add(Term term, const Number& factor);
  void add(const LinearSum& other, const Number& factor);
  LinearSum times(const Number& factor) const;
  Number coefficient(Term term) const;
  Term to_term(Context& ctx, Sort sort) const;
};

/// `sum <= 0`, `sum < 0` or `sum = 0`.
struct LinearConstraint {
  enum class Kind : std::uint8_t { AtMost, Below, Equal };

  LinearSum sum;
  Kind kind = Kind::AtMost;
  Sort sort = Sort::integer();

  /// Reads a numeric comparison or a negated inequality. Over integers the result is never `Below`.
  static std::optional<LinearConstraint> of(const Context& ctx, Term literal);

  /// The literal in normal form: equivalent constraints give one term, and opposite ones share an atom.
  Term to_term(Context& ctx) const;
};

}  // namespace hone
