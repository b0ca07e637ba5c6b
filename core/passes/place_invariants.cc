#include "hone/core/passes/place_invariants.h"

#include <algorithm>

#include "hone/core/linear.h"

namespace hone {
namespace {

/// What the transition adds to each variable.
std::optional<LinearSum> effect_of(const Context& ctx, const Stmt& statement) {
  const Relation* step = statement.as_relation();
  if (step == nullptr || !step->locals().empty()) return std::nullopt;
  LinearSum effect;
  for (const auto& [variable, value] : step->updates()) {
    if (!ctx.sort(variable).is_int()) return std::nullopt;
    const LinearSum sum = LinearSum::of(ctx, value);
    if (sum.coefficients.size() != 1 || sum.coefficient(variable) != 1) return std::nullopt;
    effect.add(variable, sum.constant);
  }
  return effect;
}

/// A basis of the weights that each effect leaves at zero, by elimination on sparse rows.
std::vector<LinearSum> conserved_sums(std::vector<LinearSum> sums, std::span<const LinearSum> effects,
                                      const Budget& budget) {
  for (const LinearSum& effect : effects) {
    budget.poll();
    std::vector<std::pair<std::size_t, Number>> changed;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      Number change;
      for (const auto& [variable, amount] : effect.coefficients)
        change += amount * sums[i].coefficient(variable);
      if (change != 0) changed.emplace_back(i, change);
    }
    if (changed.empty()) continue;
    const auto [pivot, amount] =
        std::ranges::min(changed, {}, [&](const auto& row) { return sums[row.first].coefficients.size(); });
    for (const auto& [row, change] : changed) {
      if (row != pivot) sums[row].add(sums[pivot], -change / amount);
    }
    sums.erase(sums.begin() + static_cast<std::ptrdiff_t>(pivot));
  }
  return sums;
}

bool guard_covers(Context& ctx, Term guard, Term variable, const Number& taken) {
  return std::ranges::any_of(conjuncts(ctx, guard), [&](Term part) {
    return ctx.op(part) == Op::Le && ctx.argument(part, 1) == variable &&
           ctx.is_constant(ctx.argument(part, 0)) && ctx.value(ctx.argument(part, 0)).number() >= taken;
  });
}

}  // namespace

std::vector<Term> place_invariants(Context& ctx, const TransitionSystem& system, const Budget& budget) {
  std::map<Term, Number> starts;
  for (const Term part : conjuncts(ctx, system.init)) {
    if (ctx.op(part) == Op::Eq && ctx.is_variable(ctx.argument(part, 0)) &&
        ctx.is_constant(ctx.argument(part, 1)))
      starts.emplace(ctx.argument(part, 0), ctx.value(ctx.argument(part, 1)).number());
  }
  std::vector<LinearSum> effects;
  TermSet may_sink;
  for (const auto& transition : system.transitions) {
    for (const auto& [variable, amount] :
         effects.emplace_back(effect_of(ctx, transition.statement).value()).coefficients) {
      if (amount < 0 && !guard_covers(ctx, transition.statement.as_relation()->guard(), variable, -amount))
        may_sink.insert(variable);
    }
  }
  std::vector<Term> facts;
  std::vector<LinearSum> differences;
  for (const auto& [variable, start] : starts) {
    if (start >= 0 && !may_sink.contains(variable)) facts.push_back(ctx.le(ctx.integer(0), variable));
    differences.push_back({{{variable, 1}}, -start});
  }
  for (const LinearSum& sum : conserved_sums(std::move(differences), effects, budget)) {
    Number scale = 1;
    for (const auto& [variable, weight] : sum.coefficients) scale = scale.lcm(weight.denominator());
    facts.push_back(LinearConstraint{sum.times(scale), LinearConstraint::Kind::Equal}.to_term(ctx));
  }
  return facts;
}

bool is_vector_addition_system(const Context& ctx, const TransitionSystem& system) {
  return std::ranges::all_of(system.variables,
                             [&](const Variable& variable) { return ctx.sort(variable.term).is_int(); }) &&
         std::ranges::all_of(system.transitions, [&](const auto& transition) {
           return effect_of(ctx, transition.statement).has_value();
         });
}

Transformed<TransitionSystem, TransitionSystem> assume_place_invariants(Context& ctx,
                                                                        const TransitionSystem& system,
                                                                        const Budget& budget) {
  auto result = unchanged(system);
  // Each transition would have to restate what is known of all places.
  constexpr std::size_t largest = 1'000'000;
  if (system.variables.size() * system.transitions.size() > largest ||
      !is_vector_addition_system(ctx, system))
    return result;
  const Term known = ctx.all(place_invariants(ctx, system, budget));
  result.form.constraint = ctx.all({system.constraint, known});
  result.lift.invariant = [&ctx, known](TransitionSystem::Invariant found,
                                        const Interpolate& /*interpolate*/) {
    found.formula = ctx.all({known, found.formula});
    return found;
  };
  return result;
}

}  // namespace hone
