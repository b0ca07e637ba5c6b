#include "hone/formalisms/smtlib/detail/standard_terms.h"

#include "hone/core/datatypes.h"
#include "hone/core/unspecified.h"

namespace hone::detail::smtlib {
namespace {

Term total_division(Context& ctx, Term division) {
  const Term zero = ctx.constant(ctx.sort(division), 0);
  const Term divisor = ctx.argument(division, 1);
  const Term by_zero = ctx.is_constant(divisor) ? Term::truth(divisor == zero) : ctx.eq(divisor, zero);
  return ctx.ite(by_zero, ctx.op(division) == Op::Mod ? ctx.argument(division, 0) : zero, division);
}

Term total_extremum(Context& ctx, Term extremum) {
  const Term a = ctx.argument(extremum, 0);
  const Term b = ctx.argument(extremum, 1);
  const Term a_wins = ctx.make(Op::FpIsNegative, {ctx.op(extremum) == Op::FpMin ? a : b});
  return ctx.ite(ctx.all({ctx.make(Op::FpIsZero, {a}), ctx.make(Op::FpIsZero, {b})}), ctx.ite(a_wins, a, b),
                 extremum);
}

Term total(Context& ctx, Term term) {
  switch (ctx.op(term)) {
    case Op::IntDiv:
    case Op::Mod:
    case Op::RealDiv: return total_division(ctx, term);
    case Op::FpMin:
    case Op::FpMax: return total_extremum(ctx, term);
    case Op::FpToSigned:
    case Op::FpToUnsigned: return ctx.ite(conversion_fits(ctx, term), term, ctx.constant(ctx.sort(term), 0));
    case Op::Field:
      return ctx.ite(test_of(ctx, ctx.argument(term, 0), ctx.indices(term).first), term,
                     ctx.constant(ctx.sort(term), Value::zero(ctx.sort(term))));
    default: return term;
  }
}

}  // namespace

Sort StandardTerms::sort(Sort original) {
  if (!original.is_array()) return original.is_enum() ? Sort::integer() : original;
  const Sort index = sort(original.index());
  // Equal indices could be written differently.
  if (index.is_array() && index != original.index())
    throw Unsupported("an array indexed by arrays with an enumeration, in SMT-LIB");
  return ctx_->array_sort(index, sort(original.element()));
}

Term StandardTerms::rename(Term variable, std::string name) {
  const Term renamed = ctx_->variable(std::move(name), sort(ctx_->sort(variable)));
  results_.insert_or_assign(variable, renamed);
  return renamed;
}

Term StandardTerms::operator()(Term term) {
  post_order(
      *ctx_, term, [&](Term next) { return results_.contains(next); },
      [&](Term next) {
        std::vector<Term> arguments;
        for (const Term argument : ctx_->arguments(next)) arguments.push_back(results_.at(argument));
        results_.emplace(next, rewrite(next, std::move(arguments)));
      });
  return results_.at(term);
}

Term StandardTerms::rewrite(Term term, std::vector<Term> arguments) {
  Context& ctx = *ctx_;
  switch (ctx.op(term)) {
    case Op::Constant: return ctx.constant(sort(ctx.sort(term)), ctx.value(term));
    case Op::Variable: return ctx.variable(ctx.name(term), sort(ctx.sort(term)));
    case Op::Bound: return ctx.bound_variable(ctx.name(term), sort(ctx.sort(term)));
    case Op::ConstArray: return ctx.constant_array(sort(ctx.sort(term)), arguments[0]);
    case Op::Construct: return ctx.with_arguments(term, arguments);
    case Op::Select: return element(arguments[0], arguments[1], ctx.sort(term));
    case Op::Eq: return equal(arguments[0], arguments[1], ctx.sort(ctx.argument(term, 0)));
    case Op::Forall:
    case Op::Exists: return quantifier(term, std::move(arguments));
    default: return total(ctx, ctx.make(ctx.op(term), arguments, ctx.indices(term)));
  }
}

Term StandardTerms::in_range(Term rewritten, Sort original) {
  if (!original.is_enum()) return kTrue;
  return ctx_->all({ctx_->le(ctx_->integer(0), rewritten),
                    ctx_->lt(rewritten, ctx_->integer(std::ssize(original.literals())))});
}

Term StandardTerms::element(Term array, Term index, Sort original) {
  const Term stored = ctx_->make(Op::Select, {array, index});
  return original.is_enum() ? ctx_->ite(in_range(stored, original), stored, ctx_->integer(0)) : stored;
}

/// Arrays are equal if they read the same, whatever else they hold.
Term StandardTerms::equal(Term a, Term b, Sort original) {
  if (!original.is_array() || sort(original) == original) return ctx_->eq(a, b);
  const Sort inner = original.element();
  const auto equal_at = [&](Term index) {
    return equal(element(a, index, inner), element(b, index, inner), inner);
  };
  if (!original.index().is_enum()) {
    const Term index = ctx_->bound_variable("i", original.index());
    return ctx_->make(Op::Forall, {index, equal_at(index)});
  }
  std::vector<Term> places;
  for (std::int64_t i = 0; i < std::ssize(original.index().literals()); ++i)
    places.push_back(equal_at(ctx_->integer(i)));
  return ctx_->all(places);
}

Term StandardTerms::quantifier(Term original, std::vector<Term> arguments) {
  std::vector<Term> ranges;
  for (const Term bound : ctx_->arguments(original).first(arguments.size() - 1))
    ranges.push_back(range(bound));
  const Op op = ctx_->op(original);
  Term& body = arguments.back();
  body = op == Op::Forall ? ctx_->implies(ctx_->all(ranges), body) : ctx_->all({ctx_->all(ranges), body});
  return ctx_->make(op, arguments);
}

}  // namespace hone::detail::smtlib
