#pragma once

#include "hone/formalisms/c/detail/memory/memory.h"

namespace hone::c::detail {

/// Turns expressions into terms, and adds to an effect when they are defined.
class Expressions {
 public:
  Expressions(Arithmetic& arithmetic, const Memory& memory, Effect& effect)
      : arithmetic_(arithmetic), ctx_(arithmetic.ctx()), memory_(memory), effect_(effect) {}

  Scalar value(const ir::Value& expression);
  Memory::Place place(const ir::Value& pointer) {
    return {value(pointer), memory_.points_to().of(*pointer), pointer->op == ir::Expression::Op::Volatile};
  }
  /// The place of a load or a store.
  Memory::Place followed(const ir::Value& pointer);
  Scalar load(const ir::Expression& load, bool is_checked);

 private:
  Scalar value_if(Term condition, const ir::Value& expression);
  Scalar convert(const ir::Expression& conversion);
  Scalar convert(const Scalar& from, ir::Type type);
  Term keeps_value(const Scalar& from, ir::Type type);
  Term origin(const Scalar& a, const Scalar& b);
  Scalar on_floats(const ir::Expression& expression, const Scalar& a, const Scalar& b);
  Scalar on_integers(const ir::Expression& expression, const Scalar& a, const Scalar& b);
  Scalar sum(Arithmetic::Sum op, ir::Faults demanded, const Scalar& a, const Scalar& b);
  Scalar apply(const ir::Expression& application);
  Scalar float_arithmetic(Op op, ir::Faults demanded, const Scalar& a, const Scalar& b);
  Scalar divide(bool quotient, const Scalar& a, const Scalar& b);
  Scalar shift(bool left, const Scalar& a, const Scalar& amount);

  // pointer_expressions.cc
  Scalar derived(const ir::Expression& expression);
  Scalar moved(Scalar pointer, const Scalar& bytes);
  Scalar count_of_bytes(const ir::Value& expression);
  Scalar within_member(Scalar pointer, std::int64_t bytes);
  Scalar as_container(Scalar pointer, std::int64_t bytes);
  Term may_coincide(const Memory::Place& a, const Memory::Place& b);
  Scalar on_pointers(const ir::Expression& expression);

  Arithmetic& arithmetic_;
  Context& ctx_;
  const Memory& memory_;
  Effect& effect_;
};

}  // namespace hone::c::detail
