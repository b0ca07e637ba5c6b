#pragma once

#include "hone/core/context.h"

namespace hone::detail::tchecker {

/// An integer term, and bounds on its value in every evaluation that has no fault.
struct Integer {
  Term term;
  Number low;
  Number high;

  bool is_constant() const { return low == high; }
};

/// Builds integer terms, and leaves out whatever the bounds decide.
class Arithmetic {
 public:
  explicit Arithmetic(Context& ctx) : ctx_(&ctx) {}

  Integer constant(const Number& value) const { return {ctx_->integer(value), value, value}; }
  Integer bounded(Term term, const Number& low, const Number& high) const {
    return low == high ? constant(low) : Integer{term, low, high};
  }

  Integer negative(const Integer& a) const;
  Integer sum(const Integer& a, const Integer& b) const;
  Integer difference(const Integer& a, const Integer& b) const;
  Integer product(const Integer& a, const Integer& b) const;
  /// These two round towards zero, as C does. With a zero divisor the result means nothing.
  Integer quotient(const Integer& a, const Integer& b) const;
  Integer remainder(const Integer& a, const Integer& b) const;
  Integer conditional(Term condition, const Integer& then, const Integer& otherwise) const;

  Term below(const Integer& a, const Integer& b) const;
  Term at_most(const Integer& a, const Integer& b) const;
  Term equal(const Integer& a, const Integer& b) const;
  Term nonzero(const Integer& a) const { return ctx_->negate(equal(a, constant(0))); }
  Term within(const Integer& a, const Number& low, const Number& high) const;

 private:
  Term towards_zero(Op euclidean, const Integer& a, const Integer& b) const;

  Context* ctx_;
};

}  // namespace hone::detail::tchecker
