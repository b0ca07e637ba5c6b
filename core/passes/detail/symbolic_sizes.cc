#include "hone/core/passes/detail/symbolic_sizes.h"

#include <map>
#include <set>

#include "hone/core/passes/detail/clause_rewriting.h"

namespace hone::detail {
namespace {

/// Below these, counting is quick. Above, they are the limits of types.
bool is_size(const Context& ctx, Term term) {
  return ctx.is_constant(term) && ctx.sort(term).is_int() && ctx.value(term) >= 64 &&
         ctx.value(term) < (1 << 30);
}

std::set<Number> sizes_in(const Context& ctx, const HornSystem& system) {
  std::set<Number> sizes;
  std::set<Number> factors;
  for (const Clause& clause : system.clauses) {
    for (const Term term : subterms(ctx, terms_of(clause))) {
      const Op op = ctx.op(term);
      const auto parts = ctx.arguments(term);
      const bool bounds =
          (op == Op::Le || op == Op::Lt) && (ctx.is_variable(parts[0]) || ctx.is_variable(parts[1]));
      if (!bounds && op != Op::Mul && op != Op::IntDiv && op != Op::Mod) continue;
      for (const Term part : parts) {
        if (is_size(ctx, part)) (bounds ? sizes : factors).insert(ctx.value(part).number());
      }
    }
  }
  // A symbol there would make the clauses non-linear.
  std::erase_if(sizes, [&](const Number& size) { return factors.contains(size); });
  return sizes;
}

}  // namespace

HornPass with_symbolic_sizes(Context& ctx, const HornSystem& system, const Budget& budget) {
  HornSystem result = system;
  TermMap<Term> symbols;
  TermMap<Term> values;
  std::vector<Term> facts;
  Number base;
  for (const Number& size : sizes_in(ctx, system)) {
    // `i < n` and `i <= n - 2` speak of one size.
    if (facts.empty() || size > base + 2) {
      base = size;
      result.constants.push_back({ctx.variable("size", Sort::integer())});
      values[result.constants.back().term] = ctx.integer(size);
      facts.push_back(ctx.le(ctx.integer(2), result.constants.back().term));
    }
    symbols[ctx.integer(size)] = ctx.add(result.constants.back().term, ctx.integer(size - base));
  }
  if (facts.empty()) return unchanged(system);
  Substitution generalise(ctx, symbols);
  for (Clause& clause : result.clauses) {
    clause.constraint = ctx.all({ctx.all(facts), generalise(clause.constraint)});
    if (!clause.head) continue;
    for (Term& argument : clause.head->arguments) argument = generalise(argument);
  }
  const auto restore = [&ctx, values](HornSystem::Invariant model, const Interpolate& /*interpolate*/) {
    for (Term& definition : model.definitions) definition = Substitution(ctx, values)(definition);
    return model;
  };
  const auto refuse = [](const HornSystem::Counterexample& /*found*/) -> HornSystem::Counterexample {
    throw Unsupported("a property that needs the sizes of the arrays");
  };
  return HornPass{result, {refuse, restore}}.then(
      [&](const HornSystem& plain) { return normalise(ctx, plain, budget); });
}

}  // namespace hone::detail
