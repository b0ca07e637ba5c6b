#pragma once

#include "hone/formalisms/c/detail/memory.h"

namespace hone::c::detail {

/// Turns expressions into terms, and adds to an effect when they are defined.
class Expressions {
 public:
  Expressions(Arithmetic& arithmetic, const Memory& memory, Effect& effect)
      : arithmetic_(arithmetic), ctx_(arithmetic.ctx()), memory_(memory), effect_(effect) {}

  Scalar value(const ir::Value& expression);
  Memory::Place place(const ir::Value& pointer) { return {value(pointer), memory_.targets_of(*pointer)}; }

 private:
  Scalar value_if(Term condition, const ir::Value& expression);
  Scalar convert(const Scalar& from, ir::Type type);
  Scalar on_pointers(const ir::Expression& expression, const Scalar& a, const Scalar& b);
  Scalar on_floats(const ir::Expression& expression, const Scalar& a, const Scalar& b);
  Scalar on_integers(const ir::Expression& expression, const Scalar& a, const Scalar& b);
  Scalar sum(Arithmetic::Sum op, const Scalar& a, const Scalar& b);
  Scalar divide(bool quotient, const Scalar& a, const Scalar& b);
  Scalar shift(bool left, const Scalar& a, const Scalar& amount);
  Scalar number(const Number& value) { return arithmetic_.constant(kAddress, value); }

  Arithmetic& arithmetic_;
  Context& ctx_;
  const Memory& memory_;
  Effect& effect_;
};

}  // namespace hone::c::detail
