#include "hone/solver/backends/detail/open_cases.h"

#include <vector>

#include "hone/core/datatypes.h"
#include "hone/core/evaluator.h"
#include "hone/core/unspecified.h"

namespace hone::detail {
namespace {

Term zero_like(Context& ctx, Term term) { return ctx.constant(ctx.sort(term), Value::zero(ctx.sort(term))); }

OpenCase zero_divisor(Context& ctx, Term division) {
  const Term zero = zero_like(ctx, division);
  return {ctx.eq(ctx.argument(division, 1), zero),
          ctx.op(division) == Op::Mod ? ctx.argument(division, 0) : zero};
}

OpenCase two_zeros(Context& ctx, Term extremum) {
  const Term a = ctx.argument(extremum, 0);
  const Term b = ctx.argument(extremum, 1);
  const Term a_is_negative = ctx.make(Op::FpIsNegative, {a});
  return {ctx.all({ctx.make(Op::FpIsZero, {a}), ctx.make(Op::FpIsZero, {b})}),
          ctx.op(extremum) == Op::FpMin ? ctx.ite(a_is_negative, a, b) : ctx.ite(a_is_negative, b, a)};
}

}  // namespace

std::optional<OpenCase> open_case(Context& ctx, Term application) {
  if (may_divide_by_zero(ctx, application)) return zero_divisor(ctx, application);
  switch (ctx.op(application)) {
    case Op::FpMin:
    case Op::FpMax: return two_zeros(ctx, application);
    case Op::FpToSigned:
    case Op::FpToUnsigned:
      return OpenCase{ctx.negate(conversion_fits(ctx, application)), zero_like(ctx, application)};
    case Op::Field: {
      const Term fits = test_of(ctx, ctx.argument(application, 0), ctx.indices(application).first);
      return fits.is_true() ? std::nullopt
                            : std::optional(OpenCase{ctx.negate(fits), zero_like(ctx, application)});
    }
    default: return std::nullopt;
  }
}

std::optional<Number> numeral(const Context& ctx, Term term, int depth) {
  const Op op = ctx.op(term);
  if (op == Op::Constant) return ctx.value(term).number();
  if (depth == 0 || (op != Op::Neg && op != Op::ToReal && op != Op::RealDiv)) return std::nullopt;
  std::vector<Value> values;
  for (const Term argument : ctx.arguments(term)) {
    const auto value = numeral(ctx, argument, depth - 1);
    if (!value) return std::nullopt;
    values.emplace_back(*value);
  }
  return apply_operator(ctx, term, values).number();
}

bool may_divide_by_zero(const Context& ctx, Term term) {
  const Op op = ctx.op(term);
  if (op != Op::IntDiv && op != Op::Mod && op != Op::RealDiv) return false;
  return numeral(ctx, ctx.argument(term, 1)).value_or(0) == 0;
}

}  // namespace hone::detail
