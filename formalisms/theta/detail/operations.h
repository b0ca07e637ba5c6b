#pragma once

#include <utility>

#include "hone/formalisms/theta/detail/language.h"

/// The meanings that the table of constructs names. Operands of the wrong types throw `SortError`.
namespace hone::detail::theta {

/// From the tokens that give the sizes.
Sort bits_sort(const Token& width);
Sort float_sort(const Token& exponent_bits, const Token& significand_bits);

Term integer_literal(const Operation& in);
Term rational_literal(const Operation& in);
Term bits_literal(const Operation& in);
Term float_literal(const Operation& in);
Term array_literal(const Operation& in);

Term first_operand(const Operation& in);
Term conditional(const Operation& in);
Term equivalence(const Operation& in);
Term implication(const Operation& in);
Term access(const Operation& in);
Term call(const Operation& in);

// These choose their operator by the type of the operands.
Term equal(const Operation& in);
Term unequal(const Operation& in);
Term less(const Operation& in);
Term at_most(const Operation& in);
Term add(const Operation& in);
Term subtract(const Operation& in);
Term multiply(const Operation& in);
Term divide(const Operation& in);
Term minus(const Operation& in);

Term extraction(const Operation& in);
Term float_to_float(const Operation& in);
Term float_to_bits(const Operation& in);
Term bits_to_float(const Operation& in);

Term apply(Op op, const Operation& in);
Term extend(Op op, const Operation& in);

template <bool Holds>
Term truth(const Operation& /*in*/) {
  return Term::truth(Holds);
}

template <Op Operator>
Term plain(const Operation& in) {
  return apply(Operator, in);
}

template <Op Operator>
Term extension(const Operation& in) {
  return extend(Operator, in);
}

template <Term (TermFactory::*Build)(Term, Term)>
Term derived(const Operation& in) {
  return (in.terms->*Build)(in.operands[0], in.operands[1]);
}

template <Term (*Build)(const Operation&)>
Term swapped(const Operation& in) {
  std::swap(in.operands[0], in.operands[1]);
  return Build(in);
}

/// A unary plus takes whatever its minus takes.
template <Term (*Minus)(const Operation&)>
Term unchanged(const Operation& in) {
  Minus(in);
  return in.operands[0];
}

}  // namespace hone::detail::theta
