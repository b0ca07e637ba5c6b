#include "hone/solver/optimiser.h"

#include "hone/core/diagnostics.h"
#include "hone/solver/detail/supremum.h"

namespace hone {

void Optimiser::assume(Term formula) {
  if (!solver_) {
    solver_ = backend_->make_solver();
    solver_->push();
  }
  if (formula == formula_) return;
  solver_->pop();
  solver_->push();
  formula_ = kTrue;
  answer_.reset();
  solver_->add(formula);
  formula_ = formula;
}

Answer Optimiser::check(Term formula) {
  assume(formula);
  if (!answer_) answer_ = solver_->check();
  return *answer_;
}

Optimum Optimiser::optimise(Term formula, Term objective, Bits bits, bool downwards) {
  Context& ctx = backend_->ctx();
  const Sort sort = ctx.sort(objective);
  if (!sort.is_numeric() && !sort.is_bit_vector())
    throw SortError("only a number or a bit-vector has an optimum, not " + sort.to_string());
  const Answer answer = check(formula);
  if (answer != Answer::Sat)
    return {answer == Answer::Unsat ? Optimum::Kind::Infeasible : Optimum::Kind::Unknown};
  if (sort.is_bit_vector()) return optimise_bits(objective, bits, downwards);
  if (ctx.is_constant(objective)) return {Optimum::Kind::Attained, ctx.value(objective).number()};
  std::optional<Term>& height = sort.is_int() ? integer_height_ : real_height_;
  if (!height) height = ctx.variable("objective", sort);
  Optimum found = detail::supremum(*backend_, *solver_, formula,
                                   downwards ? ctx.make(Op::Neg, {objective}) : objective, *height, effort_);
  if (downwards) found.value = -found.value;
  return found;
}

// Flipping the sign bit gives signed values the unsigned order, and flipping all bits reverses an order.
Optimum Optimiser::optimise_bits(Term objective, Bits bits, bool downwards) {
  Context& ctx = backend_->ctx();
  const std::uint32_t width = ctx.sort(objective).width();
  const Number ones = Number::power_of_two(width) - 1;
  const Number sign_bit = bits == Bits::Signed ? Number::power_of_two(width - 1) : 0;
  const Number mask = sign_bit.bit_xor(downwards ? ones : 0);
  const Term rank = ctx.make(Op::BvXor, {objective, ctx.bit_vector(width, mask)});
  Number low = 0;
  Number high = ones;
  while (low < high) {
    const Number middle = (low + high + 1).div(2);
    const Answer answer = solver_->check({ctx.make(Op::BvUle, {ctx.bit_vector(width, middle), rank})});
    if (answer == Answer::Unknown) break;
    if (answer == Answer::Unsat) {
      high = middle - 1;
    } else {
      low = model_of(ctx, *solver_).try_evaluate(rank).value_or(middle).number();
    }
  }
  const Number pattern = high.bit_xor(mask);
  return {low == high ? Optimum::Kind::Attained : Optimum::Kind::Bounded,
          pattern - 2 * pattern.bit_and(sign_bit)};
}

}  // namespace hone
