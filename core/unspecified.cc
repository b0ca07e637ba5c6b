#include "hone/core/unspecified.h"

#include <absl/strings/str_cat.h>

#include "hone/core/datatypes.h"

namespace hone {

Term conversion_fits(Context& ctx, Term conversion) {
  const Term argument = ctx.argument(conversion, 0);
  const Sort format = ctx.sort(argument);
  const bool is_signed = ctx.op(conversion) == Op::FpToSigned;
  const Number end = Number::power_of_two(ctx.sort(conversion).width() - (is_signed ? 1 : 0));
  const Rounding rounding = ctx.indices(conversion).rounding;
  // Rounding to an integer is monotone, so the floats that fit form a range. Its ends are found by
  // bisecting the magnitudes, which are ordered like their bits.
  const auto outermost = [&](bool negative) {
    const auto with_sign = [&](const Number& bits) {
      return negative ? Float(format, bits).negated() : Float(format, bits);
    };
    Number fits = 0;
    Number too_large = Float::infinity(format, false).bits();
    while (fits + 1 < too_large) {
      const Number middle = (fits + too_large).div(2);
      const Number whole = with_sign(middle).to_integer(rounding).value_or(end);
      (whole < end && whole >= (is_signed ? -end : 0) ? fits : too_large) = middle;
    }
    return ctx.constant(format, with_sign(fits).bits());
  };
  return ctx.all(
      {ctx.make(Op::FpLe, {outermost(true), argument}), ctx.make(Op::FpLe, {argument, outermost(false)})});
}

Term UnspecifiedResults::is_open(Term total) {
  Context& ctx = *ctx_;
  const auto arguments = ctx.arguments(total);
  switch (ctx.op(total)) {
    case Op::IntDiv:
    case Op::Mod:
    case Op::RealDiv: {
      const Term divisor = arguments[1];
      const Term magnitude = ctx.op(divisor) == Op::Neg ? ctx.argument(divisor, 0) : divisor;
      if (ctx.is_constant(magnitude)) return Term::truth(ctx.value(magnitude).number() == 0);
      return ctx.eq(divisor, ctx.constant(ctx.sort(divisor), 0));
    }
    case Op::FpMin:
    case Op::FpMax:
      return ctx.all({ctx.make(Op::FpIsZero, {arguments[0]}), ctx.make(Op::FpIsZero, {arguments[1]}),
                      ctx.negate(ctx.eq(arguments[0], arguments[1]))});
    case Op::FpToSigned:
    case Op::FpToUnsigned: return ctx.negate(conversion_fits(ctx, total));
    case Op::Field: return ctx.negate(test_of(ctx, arguments[0], ctx.indices(total).first));
    default: return kFalse;
  }
}

Term UnspecifiedResults::arbitrary(const std::string& name, Term argument, Sort result) {
  auto [place, added] = by_name_.try_emplace(name);
  // Odd names of datatypes can read alike.
  if (!added && ctx_->sort(place->second).index() != ctx_->sort(argument))
    return arbitrary(name + "'", argument, result);
  if (added) {
    place->second = ctx_->variable(name, ctx_->array_sort(ctx_->sort(argument), result));
    variables_.push_back({place->second});
  }
  return ctx_->make(Op::Select, {place->second, argument});
}

Term UnspecifiedResults::make(Op op, std::span<const Term> arguments, Indices indices) {
  Context& ctx = *ctx_;
  const Term total = ctx.make(op, arguments, indices);
  const Term open = is_open(total);
  if (open.is_false()) return total;
  const Term first = arguments[0];
  const Sort sort = ctx.sort(first);
  if (op == Op::Field) {
    const std::string& selector = sort.constructors()[indices.first].selectors[indices.second].name;
    return ctx.ite(ctx.negate(open), total,
                   arbitrary(absl::StrCat("@", selector, " of ", sort.to_string()), first, ctx.sort(total)));
  }
  std::string name = "@" + std::string(info(op).name);
  if (!sort.is_float()) return ctx.ite(open, arbitrary(name + "0", first, sort), total);
  absl::StrAppend(&name, ".", sort.exponent_bits(), ".", sort.significand_bits());
  if (op == Op::FpMin || op == Op::FpMax) {
    const Term picks_first = arbitrary(name, ctx.make(Op::FpIsNegative, {first}), Sort::boolean());
    return ctx.ite(open, ctx.ite(picks_first, first, arguments[1]), total);
  }
  absl::StrAppend(&name, ".", indices.first, ".", std::string(rounding_name(indices.rounding)));
  return ctx.ite(open, arbitrary(name, first, ctx.sort(total)), total);
}

}  // namespace hone
