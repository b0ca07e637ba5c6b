#include "hone/formalisms/detail/term_factory.h"

#include <algorithm>

#include "hone/core/evaluator.h"

namespace hone::detail {
namespace {

bool all_constant(const Context& ctx, std::span<const Term> terms) {
  return std::ranges::all_of(terms, [&](Term term) { return ctx.is_constant(term); });
}

Term folded(Context& ctx, Term closed) {
  const Valuation none;
  return ctx.constant(ctx.sort(closed), Evaluator(ctx, none)(closed));
}

}  // namespace

Term TermFactory::make(Op op, std::span<const Term> operands, Indices indices) {
  // This also checks the sorts, so that an error names the operator that the user wrote.
  const Term total = ctx_->make(op, operands, indices);
  if ((op == Op::Neg || op == Op::RealDiv) && all_constant(*ctx_, operands) &&
      ctx_->value(operands.back()) != 0) {
    return folded(*ctx_, total);
  }
  return open_results_ == OpenResults::AsInCore ? total : unspecified_.make(op, operands, indices);
}

Term TermFactory::promote(Term term, Sort wanted) {
  if (!wanted.is_real() || !ctx_->sort(term).is_int()) return term;
  return ctx_->is_constant(term) ? ctx_->real(ctx_->value(term).number()) : ctx_->make(Op::ToReal, {term});
}

void TermFactory::promote_alike(std::span<Term> terms) {
  if (std::ranges::none_of(terms, [&](Term term) { return ctx_->sort(term).is_real(); })) return;
  for (Term& term : terms) term = promote(term, Sort::real());
}

Term TermFactory::remainder(Term dividend, Term divisor) {
  if (!ctx_->sort(dividend).is_int() || !ctx_->sort(divisor).is_int())
    throw SortError("'rem' takes two integers");
  const Term modulo = make(Op::Mod, {dividend, divisor});
  const Term negative = ctx_->is_constant(divisor) ? Term::truth(ctx_->value(divisor).number() < 0)
                                                   : ctx_->lt(divisor, ctx_->integer(0));
  return ctx_->ite(negative, make(Op::Neg, {modulo}), modulo);
}

Term TermFactory::rotate(Term bits, Term amount, Op shift, Op shift_back) {
  const Sort sort = ctx_->sort(bits);
  if (!sort.is_bit_vector() || ctx_->sort(amount) != sort)
    throw SortError("a rotation takes two bit-vectors of one width");
  const Term width = ctx_->bit_vector(sort.width(), sort.width());
  const Term places = make(Op::BvUrem, {amount, width});
  return make(Op::BvOr,
              {make(shift, {bits, places}), make(shift_back, {bits, make(Op::BvSub, {width, places})})});
}

Term TermFactory::float_of_fields(Term sign, Term exponent, Term fraction) {
  const Term bits = make(Op::Concat, {sign, make(Op::Concat, {exponent, fraction})});
  if (ctx_->sort(sign).width() != 1) throw SortError("the sign of a float has one bit");
  const Term result =
      make(Op::FpFromBits, {bits}, {ctx_->sort(exponent).width(), ctx_->sort(fraction).width() + 1});
  return all_constant(*ctx_, std::vector{sign, exponent, fraction}) ? folded(*ctx_, result) : result;
}

}  // namespace hone::detail
