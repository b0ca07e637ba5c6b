#include "hone/checkers/certifier/detail/linear_invariant.h"

#include "hone/core/linear.h"

namespace hone::detail {
namespace {

/// Each is at most 0. Returns whether they say all that the formula does.
bool add_inequalities(Context& ctx, Term formula, std::vector<LinearSum>& sums) {
  bool is_whole = true;
  for (const Term part : conjuncts(ctx, formula)) {
    const std::optional<LinearConstraint> read = LinearConstraint::of(ctx, part);
    if (!read || !read->sort.is_int() || !std::ranges::all_of(read->sum.coefficients, [&](const auto& each) {
          return ctx.is_variable(each.first);
        })) {
      is_whole = false;
      continue;
    }
    sums.push_back(read->sum);
    if (read->kind == LinearConstraint::Kind::Equal) sums.push_back(read->sum.times(-1));
  }
  return is_whole;
}

TermMap<Number> lower_bounds(std::span<const LinearSum> sums) {
  TermMap<Number> least;
  for (const LinearSum& sum : sums) {
    if (sum.coefficients.size() != 1 || sum.coefficients.begin()->second != -1) continue;
    Number& known = least.try_emplace(sum.coefficients.begin()->first, sum.constant).first->second;
    known = std::max(known, sum.constant);
  }
  return least;
}

/// Whether the sum is at most 0 after it has risen by so much, by the lower bounds of its variables alone.
bool has_room(const LinearSum& sum, const Number& rise, const TermMap<Number>& by_guard,
              const TermMap<Number>& by_invariant) {
  Number most = sum.constant + rise;
  for (const auto& [variable, weight] : sum.coefficients) {
    const TermMap<Number>& least = by_guard.contains(variable) ? by_guard : by_invariant;
    if (weight > 0 || !least.contains(variable)) return false;
    most += weight * least.at(variable);
  }
  return most <= 0;
}

}  // namespace

bool is_plainly_inductive(Context& ctx, const TransitionSystem& system, Term formula, const Budget& budget) {
  std::vector<LinearSum> sums;
  if (!add_inequalities(ctx, formula, sums)) return false;
  const TermMap<Number> least = lower_bounds(sums);
  TermMap<std::vector<std::size_t>> users;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    for (const auto& [variable, weight] : sums[i].coefficients) users[variable].push_back(i);
  }
  return std::ranges::all_of(system.transitions, [&](const TransitionSystem::Transition& transition) {
    budget.poll();
    const Relation* step = transition.statement.as_relation();
    if (step == nullptr) return false;
    std::map<std::size_t, Number> rises;
    for (const auto& [variable, value] : step->updates()) {
      if (!users.contains(variable)) continue;
      const LinearSum after = LinearSum::of(ctx, value);
      if (after.coefficients.size() != 1 || after.coefficient(variable) != 1) return false;
      for (const std::size_t i : users.at(variable))
        rises[i] += sums[i].coefficient(variable) * after.constant;
    }
    std::erase_if(rises, [](const auto& rise) { return rise.second <= 0; });
    std::vector<LinearSum> needs;
    if (!rises.empty()) add_inequalities(ctx, step->guard(), needs);
    const TermMap<Number> by_guard = lower_bounds(needs);
    return std::ranges::all_of(
        rises, [&](const auto& rise) { return has_room(sums[rise.first], rise.second, by_guard, least); });
  });
}

}  // namespace hone::detail
