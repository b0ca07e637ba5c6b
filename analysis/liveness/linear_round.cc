#include "hone/analysis/liveness/linear_round.h"

#include <algorithm>

#include "hone/core/simplifier.h"
#include "hone/solver/projection.h"

namespace hone::detail {
namespace {

using Relate = LinearConstraint::Kind;

/// `a - b + constant`.
LinearSum difference(Term a, std::optional<Term> b, Number constant = 0) {
  LinearSum sum{{{a, 1}}, std::move(constant)};
  if (b) sum.add(*b, -1);
  return sum;
}

void add_at_least(std::vector<LinearConstraint>& facts, Term term, const Number& least) {
  facts.push_back({difference(term, {}, -least).times(-1)});
}

/// A large modulus stands for a wrap-around, of which the path takes one case.
void add_division(Context& ctx, Term term, Evaluator& model, std::vector<LinearConstraint>& facts) {
  constexpr std::int64_t least_type = 256;
  const Term dividend = ctx.argument(term, 0);
  const Number divisor = ctx.value(ctx.argument(term, 1)).number();
  const Term quotient = ctx.make(Op::IntDiv, ctx.arguments(term));
  const Term rest = ctx.make(Op::Mod, ctx.arguments(term));
  LinearSum sum = LinearSum::of(ctx, dividend);
  sum.add(quotient, -divisor);
  sum.add(rest, -1);
  facts.push_back({std::move(sum), Relate::Equal});
  add_at_least(facts, rest, 0);
  facts.push_back({difference(rest, {}, 1 - divisor.abs())});
  if (ctx.op(term) == Op::Mod && divisor >= least_type)
    facts.push_back({difference(quotient, {}, -model(quotient).number()), Relate::Equal});
}

/// What holds of the terms that are no sums.
void add_theory(Context& ctx, std::span<const Term> roots, Evaluator& model,
                std::vector<LinearConstraint>& facts) {
  std::map<std::pair<Term, Value>, Term> cells;
  for (const Term term : subterms(ctx, roots)) {
    const auto in = ctx.arguments(term);
    const Op op = ctx.op(term);
    if ((op == Op::Mod || op == Op::IntDiv) && ctx.is_constant(in[1]) && ctx.value(in[1]).number() != 0)
      add_division(ctx, term, model, facts);
    if (op != Op::Select || !ctx.sort(term).is_numeric()) continue;
    const auto [same, is_new] = cells.try_emplace({in[0], model(in[1])}, term);
    if (!is_new) facts.push_back({difference(term, same->second), Relate::Equal});
  }
}

bool is_limit(const LinearConstraint& fact) {
  constexpr std::int64_t huge_bits = 30;
  return fact.kind != Relate::Equal && fact.sum.constant.abs().floor().bit_length() > huge_bits;
}

/// Drops the facts that share no unknown with the quantities, not even through others.
void keep_connected(std::vector<LinearConstraint>& facts, TermSet reached) {
  const auto touches = [&](const LinearConstraint& fact) {
    return std::ranges::any_of(fact.sum.coefficients,
                               [&](const auto& part) { return reached.contains(part.first); });
  };
  for (std::size_t before = 0; std::exchange(before, reached.size()) != reached.size();) {
    for (const LinearConstraint& fact : facts) {
      if (!touches(fact)) continue;
      for (const auto& [term, factor] : fact.sum.coefficients) reached.insert(term);
    }
  }
  std::erase_if(facts, std::not_fn(touches));
}

void add_observed(const Context& ctx, const Quantity& quantity, std::pair<Term, Term> unknowns,
                  Evaluator& model, LinearRound::Detail detail, std::vector<LinearConstraint>& facts) {
  const auto [before, after] = unknowns;
  const Number value = model(before).number();
  const auto range = quantity.range(ctx);
  if (range || detail.changes)
    facts.push_back({difference(after, before, value - model(after).number()), Relate::Equal});
  for (const Term unknown : range ? std::vector{before, after} : std::vector<Term>()) {
    add_at_least(facts, unknown, range->first);
    facts.push_back({difference(unknown, {}, -range->second)});
  }
  if (detail.values) facts.push_back({difference(before, {}, -value), Relate::Equal});
  if (detail.signs && value >= 0) add_at_least(facts, before, std::min<Number>(value, 1));
  if (detail.signs && value <= 0) facts.push_back({difference(before, {}, std::min<Number>(-value, 1))});
}

}  // namespace

LinearRound::LinearRound(Context& ctx, const Round& round, std::span<const Quantity> quantities,
                         Detail detail) {
  Valuation values = round.values;
  Evaluator model(ctx, values);
  Substitution later = round.relation.after(ctx);
  std::vector<Term> formulas{round.relation.guard()};
  for (const Quantity& quantity : quantities) {
    const Term number = quantity.number(ctx);
    for (const auto& [unknowns, term] : {std::pair(&before, number), std::pair(&after, later(number))}) {
      const Term unknown = unknowns->emplace_back(ctx.variable("quantity", ctx.sort(number)));
      Value value = model(term);
      values[unknown] = std::move(value);
      if (!quantity.range(ctx)) formulas.push_back(ctx.eq(unknown, term));
    }
  }
  std::vector<Term> literals = implicant(ctx, std::array{without_stores(ctx, ctx.all(formulas))}, model);
  std::ranges::transform(literals, literals.begin(), Simplifier(ctx));
  for (const Term literal : literals) {
    if (auto fact = LinearConstraint::of(ctx, literal)) facts.push_back(std::move(*fact));
  }
  add_theory(ctx, literals, model, facts);
  if (!detail.limits) std::erase_if(facts, is_limit);
  for (std::size_t i = 0; i < quantities.size(); ++i)
    add_observed(ctx, quantities[i], {before[i], after[i]}, model, detail, facts);
  TermSet unknowns(before.begin(), before.end());
  unknowns.insert(after.begin(), after.end());
  keep_connected(facts, std::move(unknowns));
}

}  // namespace hone::detail
