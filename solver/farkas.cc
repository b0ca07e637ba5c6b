#include "hone/solver/farkas.h"

#include <deque>
#include <map>

#include "hone/core/walk.h"
#include "hone/solver/arithmetic/simplex.h"

namespace hone::detail {
namespace {

using Kind = LinearConstraint::Kind;

/// The linear conjuncts of a formula, and the bounds that define its quotients and remainders.
void collect_constraints(Context& ctx, Term formula, std::vector<LinearConstraint>& into) {
  std::vector<Term> literals = conjuncts(ctx, formula);
  TermSet defined;
  for (std::size_t i = 0; i < literals.size(); ++i) {
    auto constraint = LinearConstraint::of(ctx, literals[i]);
    if (!constraint) continue;
    for (const auto& [term, coefficient] : constraint->sum.coefficients) {
      if ((ctx.op(term) != Op::IntDiv && ctx.op(term) != Op::Mod) || !defined.insert(term).second) continue;
      const auto in = ctx.arguments(term);
      if (!ctx.is_constant(in[1]) || ctx.value(in[1]).number() == 0) continue;
      const Term remainder = ctx.op(term) == Op::Mod ? term : ctx.sub(in[0], ctx.mul(in[1], term));
      literals.push_back(ctx.le(ctx.integer(0), remainder));
      literals.push_back(ctx.lt(remainder, ctx.integer(ctx.value(in[1]).number().abs())));
    }
    into.push_back(std::move(*constraint));
  }
}

/// From the conflict that the simplex method ends with.
std::optional<std::vector<Number>> weights(std::span<const LinearConstraint> constraints,
                                           const Budget& budget) {
  using namespace arithmetic;
  Simplex simplex;
  std::map<Term, Quantity> variables;
  for (const LinearConstraint& constraint : constraints) {
    for (const auto& [term, coefficient] : constraint.sum.coefficients) variables.try_emplace(term);
  }
  for (auto& [term, variable] : variables) variable = simplex.add_variable();
  std::vector<Number> found(constraints.size());
  std::deque<Bound> bounds;
  for (std::uint32_t i = 0; i < constraints.size(); ++i) {
    const auto& [coefficients, constant] = constraints[i].sum;
    const Amount limit{Rational(-constant), constraints[i].kind == Kind::Below ? -1 : 0};
    if (coefficients.empty() && (limit < Amount() || (constraints[i].kind == Kind::Equal && constant != 0))) {
      found[i] = constant < 0 ? -1 : 1;
      return found;
    }
    if (coefficients.empty()) continue;
    Sum sum;
    for (const auto& [term, coefficient] : coefficients)
      sum.push_back({variables.at(term), Rational(coefficient)});
    const Quantity name = simplex.add_sum(std::move(sum));
    simplex.impose(bounds.emplace_back(Bound{name, true, limit, i}));
    if (constraints[i].kind == Kind::Equal) simplex.impose(bounds.emplace_back(Bound{name, false, limit, i}));
  }
  if (simplex.check(budget)) return std::nullopt;
  for (const auto& [bound, weight] : simplex.conflict())
    found[bound->reason] += (bound->is_upper ? weight : -weight).number();
  return found;
}

}  // namespace

std::optional<std::vector<Term>> farkas_interpolants(Context& ctx, std::span<const Term> parts,
                                                     const Budget& budget) {
  std::vector<LinearConstraint> constraints;
  std::vector<std::size_t> ends;
  for (const Term part : parts) {
    collect_constraints(ctx, part, constraints);
    ends.push_back(constraints.size());
  }
  const auto found = weights(constraints, budget);
  if (!found) return std::nullopt;

  std::vector<Term> interpolants;
  LinearConstraint partial;
  std::optional<Sort> sort;
  std::size_t i = 0;
  for (const std::size_t end : std::span(ends).first(ends.size() - 1)) {
    for (; i < end; ++i) {
      if ((*found)[i] == 0) continue;
      if (sort.value_or(constraints[i].sort) != constraints[i].sort) return std::nullopt;
      sort = partial.sort = constraints[i].sort;
      partial.sum.add(constraints[i].sum, (*found)[i]);
      if (constraints[i].kind == Kind::Below) partial.kind = Kind::Below;
    }
    interpolants.push_back(partial.to_term(ctx));
  }
  return interpolants;
}

}  // namespace hone::detail
