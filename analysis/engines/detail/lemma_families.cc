#include "hone/analysis/engines/detail/lemma_families.h"

#include <algorithm>

#include "hone/core/simplifier.h"
#include "hone/core/walk.h"

namespace hone::detail {
namespace {

using Kind = LinearConstraint::Kind;

bool is_tighter(const Context& ctx, Term literal, Term other) {
  if (literal == other) return true;
  const bool lower = ctx.op(literal) == Op::Not;
  if (lower != (ctx.op(other) == Op::Not)) return false;
  const Term atom = lower ? ctx.argument(literal, 0) : literal;
  const Term other_atom = lower ? ctx.argument(other, 0) : other;
  if (ctx.op(atom) != Op::Le || ctx.op(other_atom) != Op::Le ||
      ctx.argument(atom, 0) != ctx.argument(other_atom, 0))
    return false;
  const Term bound = ctx.argument(atom, 1);
  const Term other_bound = ctx.argument(other_atom, 1);
  return ctx.is_constant(bound) && ctx.is_constant(other_bound) &&
         (ctx.value(bound) > ctx.value(other_bound)) == lower;
}

/// `constraint + t * drift`, for some t >= 0.
struct Moving {
  LinearConstraint constraint;
  Number drift;
};

/// Eliminates t over the reals, and keeps what an equation says about remainders.
std::vector<Term> swept(Context& ctx, const std::vector<Moving>& bounds) {
  std::vector<Term> literals;
  for (const auto& [tightening, rise] : bounds) {
    if (rise < 0) continue;
    literals.push_back(tightening.to_term(ctx));
    for (const auto& [loosening, fall] : bounds) {
      if (rise == 0 || fall >= 0 || loosening.sort != tightening.sort) continue;
      LinearConstraint sum{tightening.sum.times(-fall), std::max(tightening.kind, loosening.kind),
                           tightening.sort};
      sum.sum.add(loosening.sum, rise);
      literals.push_back(sum.to_term(ctx));
      if (sum.sum.coefficients.empty() && sum.sum.constant == 0 && sum.sort.is_int()) {
        const Term remainder = ctx.make(Op::Mod, {tightening.sum.to_term(ctx, sum.sort), ctx.integer(rise)});
        literals.push_back(ctx.eq(remainder, ctx.integer(0)));
      }
    }
  }
  return literals;
}

}  // namespace

bool is_within(const Context& ctx, std::span<const Term> inner, std::span<const Term> outer) {
  return std::ranges::all_of(outer, [&](Term needed) {
    return std::ranges::any_of(inner, [&](Term literal) { return is_tighter(ctx, literal, needed); });
  });
}

std::optional<std::vector<Term>> LemmaFamilies::conjecture(std::span<const Term> cube) {
  constexpr std::size_t most_tries = 3;
  std::map<Term, std::optional<LinearConstraint>> by_shape;
  for (const Term literal : cube) {
    auto bound = LinearConstraint::of(ctx_, literal);
    if (bound && bound->kind == Kind::Equal) bound.reset();
    by_shape.emplace(bound ? LinearSum{bound->sum.coefficients, 0}.to_term(ctx_, bound->sort) : literal,
                     bound);
  }
  std::vector<Term> pattern;
  std::vector<Number> constants;
  for (const auto& [shape, bound] : by_shape) {
    pattern.push_back(shape);
    constants.push_back(bound ? bound->sum.constant : 0);
  }
  std::vector<std::vector<Number>>& family = constants_[pattern];
  if (std::ranges::count(family, constants) > 0) return std::nullopt;
  family.push_back(constants);
  if (family.size() < 2 || cube.size() < 2) return std::nullopt;

  const std::vector<Number>& previous = family[family.size() - 2];
  std::vector<Term> literals;
  std::vector<Moving> bounds;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (const auto& bound = by_shape.at(pattern[i])) {
      bounds.push_back({*bound, constants[i] - previous[i]});
      bounds.back().constraint.sum.constant = previous[i];
    } else {
      literals.push_back(pattern[i]);
    }
  }
  if (std::ranges::none_of(bounds, [](const Moving& bound) { return bound.drift < 0; })) return std::nullopt;
  std::ranges::copy(swept(ctx_, bounds), std::back_inserter(literals));
  const Term whole = simplify(ctx_, ctx_.all(literals));
  if (ctx_.is_constant(whole)) return std::nullopt;
  literals = conjuncts(ctx_, whole);
  return ++tried_[literals] > most_tries ? std::nullopt : std::optional(literals);
}

}  // namespace hone::detail
