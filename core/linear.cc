#include "hone/core/linear.h"

#include <vector>

namespace hone {
namespace {

/// Hands a product's weight on to its one non-constant factor. False if it has several.
bool distribute(const Context& ctx, Term product, Number weight, LinearSum& open) {
  std::optional<Term> rest;
  for (const Term factor : ctx.arguments(product)) {
    if (ctx.is_constant(factor)) {
      weight *= ctx.value(factor).number();
    } else if (std::exchange(rest, factor)) {
      return false;
    }
  }
  if (rest) {
    open.add(*rest, weight);
  } else {
    open.constant += weight;
  }
  return true;
}

/// The positive factor that makes the coefficients coprime integers.
Number primitive_scale(const LinearSum& sum) {
  Number numerators = 0;
  Number denominators = 1;
  for (const auto& [term, coefficient] : sum.coefficients) {
    numerators = numerators.gcd(coefficient.numerator());
    denominators = denominators.lcm(coefficient.denominator());
  }
  return denominators / numerators;
}

}  // namespace

LinearSum LinearSum::of(const Context& ctx, Term term) {
  return of_at_most(ctx, term, ctx.size()).value_or(LinearSum{{{term, 1}}, 0});
}

std::optional<LinearSum> LinearSum::of_at_most(const Context& ctx, Term term, std::size_t steps) {
  // Taking the youngest term first means that each shared subterm is opened once, with its full weight.
  LinearSum open;
  LinearSum result;
  open.add(term, 1);
  while (!open.coefficients.empty()) {
    if (steps-- == 0) return std::nullopt;
    const auto entry = open.coefficients.extract(std::prev(open.coefficients.end()));
    const Term next = entry.key();
    const Number& weight = entry.mapped();
    const Op op = ctx.op(next);
    if (op == Op::Constant) {
      open.constant += weight * ctx.value(next).number();
    } else if (op == Op::Add) {
      for (const Term part : ctx.arguments(next)) open.add(part, weight);
    } else if (op == Op::Sub || op == Op::Neg) {
      if (op == Op::Sub) open.add(ctx.argument(next, 0), weight);
      open.add(ctx.arguments(next).back(), -weight);
    } else if (op != Op::Mul || !distribute(ctx, next, weight, open)) {
      result.add(next, weight);
    }
  }
  result.constant = open.constant;
  return result;
}

void LinearSum::add(Term term, const Number& factor) {
  const auto place = coefficients.try_emplace(term).first;
  place->second += factor;
  if (place->second == 0) coefficients.erase(place);
}

void LinearSum::add(const LinearSum& other, const Number& factor) {
  for (const auto& [term, coefficient] : other.coefficients) add(term, coefficient * factor);
  constant += other.constant * factor;
}

LinearSum LinearSum::times(const Number& factor) const {
  LinearSum result;
  result.add(*this, factor);
  return result;
}

Number LinearSum::coefficient(Term term) const {
  const auto found = coefficients.find(term);
  return found == coefficients.end() ? 0 : found->second;
}

Term LinearSum::to_term(Context& ctx, Sort sort) const {
  std::vector<Term> parts;
  for (const auto& [term, factor] : coefficients) {
    if (factor.abs() == 1) {
      parts.push_back(factor == 1 ? term : ctx.make(Op::Neg, {term}));
    } else {
      parts.push_back(ctx.mul(ctx.constant(sort, factor), term));
    }
  }
  if (constant != 0 || parts.empty()) parts.push_back(ctx.constant(sort, constant));
  return parts.size() == 1 ? parts[0] : ctx.make(Op::Add, parts);
}

std::optional<LinearConstraint> LinearConstraint::of(const Context& ctx, Term literal) {
  const bool negated = ctx.op(literal) == Op::Not;
  const Term atom = negated ? ctx.argument(literal, 0) : literal;
  const Op op = ctx.op(atom);
  if (op != Op::Le && op != Op::Lt && (op != Op::Eq || negated)) return std::nullopt;
  const Sort sort = ctx.sort(ctx.argument(atom, 0));
  if (!sort.is_numeric()) return std::nullopt;
  LinearConstraint result{LinearSum::of(ctx, ctx.argument(atom, negated ? 1 : 0)), Kind::AtMost, sort};
  result.sum.add(LinearSum::of(ctx, ctx.argument(atom, negated ? 0 : 1)), -1);
  if (op == Op::Eq) {
    result.kind = Kind::Equal;
  } else if ((op == Op::Lt) != negated) {
    if (sort.is_int()) {
      result.sum.constant += 1;
    } else {
      result.kind = Kind::Below;
    }
  }
  return result;
}

Term LinearConstraint::to_term(Context& ctx) const {
  if (sum.coefficients.empty()) {
    return Term::truth(sum.constant == 0 ? kind != Kind::Below : sum.constant < 0 && kind != Kind::Equal);
  }
  const bool flipped = sum.coefficients.begin()->second < 0;
  LinearSum left = sum.times(flipped ? -primitive_scale(sum) : primitive_scale(sum));
  const Number bound = -std::exchange(left.constant, 0);
  const Term side = left.to_term(ctx, sort);
  if (kind == Kind::Equal)
    return sort.is_int() && !bound.is_integer() ? kFalse : ctx.eq(side, ctx.constant(sort, bound));
  const bool strict = (kind == Kind::Below) != flipped;
  const Term atom = sort.is_int() ? ctx.le(side, ctx.integer(strict ? bound.ceil() - 1 : bound.floor()))
                                  : ctx.make(strict ? Op::Lt : Op::Le, {side, ctx.real(bound)});
  return flipped ? ctx.negate(atom) : atom;
}

}  // namespace hone
