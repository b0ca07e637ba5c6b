#pragma once

#include "hone/core/walk.h"
#include "hone/solver/arithmetic/search.h"

namespace hone::arithmetic {

/// Puts formulas over Booleans, enumerations,  linear arithmetic and arrays over integers into a `Search`.
class Encoder {
 public:
  Encoder(Context& ctx, Search& search) : ctx_(ctx), search_(search) {}

  /// Nothing for a formula of another theory.
  std::optional<Lit> literal(Term formula);
  /// Makes the formula hold whenever `condition` does. False for a formula of another theory.
  bool require(Term formula, Lit condition);
  /// After `Sat`, for a variable, or a scalar that the model rests on.
  Value value(Term term);
  bool rests_on(Term formula) const;
  /// After `Sat`: the arrays, the reads and the equations between arrays that the model rests on.
  std::vector<Term> needed_on_arrays() const;
  bool has_arrays() const { return !on_arrays_.empty(); }
  /// A constant array as stores, or as its fill if it needs none.
  Term spelt_out(Term constant);

 private:
  struct Linear {
    Sum sum;
    Rational constant = {};

    void add(const Rational& factor, const Linear& other);
  };

  bool is_known(Term term) const {
    return literals_.contains(term) || numbers_.contains(term) || arrays_.contains(term);
  }
  static bool is_supported(Sort sort);
  /// Arrays of numbers with other indices, if they are only compared, are as good as integers.
  static bool is_opaque(Sort sort);
  bool take_in(Term root);
  bool encode_on_arrays(Term term);
  Lit marker_of(Term term);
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

  Context& ctx_;
  Search& search_;
  TermMap<Lit> literals_;
  TermMap<Linear> numbers_;
  TermMap<Lit> arrays_;
  std::vector<std::pair<Term, Lit>> on_arrays_;  // With their markers.
  absl::flat_hash_map<std::pair<Term, Rational>, Linear> quotients_;
};

}  // namespace hone::arithmetic
