#include "hone/solver/farkas.h"

#include <map>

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

}  // namespace

std::optional<std::vector<Number>> Farkas::weights(std::span<const LinearConstraint> constraints) {
  while (multipliers_.size() < constraints.size())
    multipliers_.push_back(ctx_.variable("weight", Sort::real()));
  std::map<Term, LinearSum> columns;
  LinearSum constants;
  LinearSum strict;
  std::vector<Term> program;
  const Term zero = ctx_.real(0);
  for (std::size_t i = 0; i < constraints.size(); ++i) {
    const Term weight = multipliers_[i];
    for (const auto& [term, coefficient] : constraints[i].sum.coefficients)
      columns[term].add(weight, coefficient);
    constants.add(weight, constraints[i].sum.constant);
    if (constraints[i].kind == Kind::Below) strict.add(weight, 1);
    if (constraints[i].kind != Kind::Equal) program.push_back(ctx_.le(zero, weight));
  }
  strict.add(constants, 1);
  if (strict.coefficients.empty()) return std::nullopt;
  for (const auto& [term, column] : columns)
    program.push_back(ctx_.eq(column.to_term(ctx_, Sort::real()), zero));
  program.push_back(ctx_.le(zero, constants.to_term(ctx_, Sort::real())));
  program.push_back(ctx_.le(ctx_.real(1), strict.to_term(ctx_, Sort::real())));

  const Scope scope(solver_);
  solver_.add(ctx_.all(program));
  if (solver_.check() != Answer::Sat) return std::nullopt;
  std::vector<Number> found;
  for (std::size_t i = 0; i < constraints.size(); ++i)
    found.push_back(solver_.value(multipliers_[i]).number());
  return found;
}

std::optional<std::vector<Term>> Farkas::interpolate(std::span<const Term> parts) {
  std::vector<LinearConstraint> constraints;
  std::vector<std::size_t> ends;
  for (const Term part : parts) {
    collect_constraints(ctx_, part, constraints);
    ends.push_back(constraints.size());
  }
  const auto found = weights(constraints);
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
    interpolants.push_back(partial.to_term(ctx_));
  }
  return interpolants;
}

}  // namespace hone::detail
