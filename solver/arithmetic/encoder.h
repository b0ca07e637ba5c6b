#pragma once

#include "hone/core/walk.h"
#include "hone/solver/arithmetic/search.h"

namespace hone::arithmetic {

/// Puts formulas over Booleans, enumerations and linear arithmetic into a `Search`.
class Encoder {
 public:
  Encoder(const Context& ctx, Search& search) : ctx_(ctx), search_(search) {}

  /// Nothing for a formula of another theory.
  std::optional<Lit> literal(Term formula);
  /// Makes the formula hold whenever `condition` does. False for a formula of another theory.
  bool require(Term formula, Lit condition);
  /// After `Sat`.
  Value value(Term variable);

 private:
  struct Linear {
    Sum sum;
    Rational constant = {};

    void add(const Rational& factor, const Linear& other);
  };

  bool is_known(Term term) const { return literals_.contains(term) || numbers_.contains(term); }
  bool encode(Term term);
  std::optional<Lit> encode_formula(Term formula);
  std::optional<Linear> encode_number(Term term);
  std::optional<Linear> product(std::span<const Term> factors) const;
  Linear variable(Sort sort);
  Linear choice(Term ite);
  Linear quotient(Term dividend, const Rational& divisor);
  Linear difference(Term a, Term b) const;
  Lit at_most_zero(const Linear& number, bool is_strict = false);
  Lit at_least_zero(const Linear& number);

  const Context& ctx_;
  Search& search_;
  TermMap<Lit> literals_;
  TermMap<Linear> numbers_;
  absl::flat_hash_map<std::pair<Term, Rational>, Linear> quotients_;
};

}  // namespace hone::arithmetic
