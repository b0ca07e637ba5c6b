#include "hone/analysis/domains/octagon.h"

#include <algorithm>

#include "hone/core/linear.h"
#include "hone/core/specialise.h"

namespace hone {
namespace {

using Direction = OctagonDomain::Direction;
using UpperBound = OctagonDomain::Bound;
using Octagon = OctagonDomain::State;
using Thresholds = std::map<Direction, std::set<UpperBound>>;

Direction along(Term variable, int sign) { return {variable, variable, sign, 0}; }

LinearSum sum_along(const Direction& direction) {
  LinearSum sum;
  sum.add(direction.variable, direction.sign);
  sum.add(direction.other, direction.other_sign);
  return sum;
}

std::optional<UpperBound> stated_bound(const Octagon& state, const Direction& direction) {
  const auto found = state.find(direction);
  return found == state.end() ? std::nullopt : std::optional(found->second);
}

/// What the bounds of its two variables say of a pair.
std::optional<UpperBound> implied_bound(const Octagon& state, const Direction& direction) {
  if (direction.other_sign == 0) return std::nullopt;
  const auto first = stated_bound(state, along(direction.variable, direction.sign));
  const auto second = stated_bound(state, along(direction.other, direction.other_sign));
  if (!first || !second) return std::nullopt;
  return UpperBound{first->value + second->value, first->is_closed && second->is_closed};
}

std::optional<UpperBound> best_bound(const Octagon& state, const Direction& direction) {
  const auto stated = stated_bound(state, direction);
  const auto implied = implied_bound(state, direction);
  return stated && (!implied || *stated < *implied) ? stated : implied;
}

bool has_one_value(const Octagon& state, const Direction& direction) {
  const auto high = stated_bound(state, direction);
  return high && high->is_closed && stated_bound(state, direction.opposite()) == UpperBound{-high->value};
}

void track(Thresholds& thresholds, const Direction& direction) {
  for (const Direction& either : {direction, direction.opposite()}) thresholds[either].insert(UpperBound{0});
}

/// Tracks each two of the variables, which are in order, that have one sort.
void track_pairs(const Context& ctx, Thresholds& thresholds, std::span<const Term> variables) {
  for (std::size_t i = 0; i < variables.size(); ++i) {
    for (const Term other : variables.subspan(i + 1)) {
      if (ctx.sort(other) != ctx.sort(variables[i])) continue;
      for (const int sign : {1, -1}) track(thresholds, {variables[i], other, 1, sign});
    }
  }
}

/// Makes an atom and its negation thresholds. False if no octagon expresses it.
bool add_thresholds(const Context& ctx, Thresholds& thresholds, const LinearConstraint& constraint) {
  const auto& [variable, factor] = *constraint.sum.coefficients.begin();
  const auto& [other, other_factor] = *constraint.sum.coefficients.rbegin();
  if (constraint.sum.coefficients.size() > 2 || factor.abs() != other_factor.abs() ||
      !ctx.is_variable(variable) || !ctx.is_variable(other))
    return false;
  const Direction direction{variable, other, factor.sign(), variable == other ? 0 : other_factor.sign()};
  const Number limit = -constraint.sum.constant / factor.abs();
  track(thresholds, direction);
  for (const auto& [side, value] : {std::pair(direction, limit), std::pair(direction.opposite(), -limit)}) {
    if (constraint.sort.is_int()) {
      thresholds[side].insert({UpperBound{value.floor()}, UpperBound{value.ceil() - 1}});
    } else {
      thresholds[side].insert({UpperBound{value, true}, UpperBound{value, false}});
    }
  }
  return true;
}

std::vector<Term> numbers_among(const Context& ctx, std::vector<Term> variables) {
  std::erase_if(variables, [&](Term variable) { return !ctx.sort(variable).is_numeric(); });
  std::ranges::sort(variables);
  variables.erase(std::ranges::unique(variables).begin(), variables.end());
  return variables;
}

}  // namespace

void OctagonDomain::post(const State& state, const Relation& action, const Prec& precision, Sink<State> out) {
  Context& ctx = *ctx_;
  const Term before = ctx.all({formula(state), action.given()});
  const Relation step = specialise_under(ctx, action, before);
  if (step.guard().is_false()) return;
  const Term enabled = ctx.all({before, step.guard()});
  if (optimiser_.check(enabled) == Answer::Unsat) return;

  Substitution after = step.after(ctx);
  State successor;
  const auto solve = [&](const Direction& direction) {
    const Term term = sum_along(direction).to_term(ctx, ctx.sort(direction.variable));
    const Optimum most = optimiser_.maximise(enabled, after(term));
    if (most.is_bound())
      successor.emplace(direction, Bound{most.value, most.kind != Optimum::Kind::Approached});
  };
  for (const auto& [direction, stops] : precision.thresholds) {
    if (direction.other_sign == 0) solve(direction);
  }
  for (const auto& [direction, stops] : precision.thresholds) {
    if (direction.other_sign == 0) continue;
    if (!has_one_value(successor, along(direction.variable, 1)) &&
        !has_one_value(successor, along(direction.other, 1))) {
      solve(direction);
    } else if (const auto bound = implied_bound(successor, direction)) {
      successor.emplace(direction, *bound);
    }
  }
  out(std::move(successor));
}

bool OctagonDomain::leq(const State& state, const State& other) {
  return std::ranges::all_of(other, [&](const auto& wider) {
    const auto own = best_bound(state, wider.first);
    return own && *own <= wider.second;
  });
}

// Each bound becomes the ancestor's, a threshold or a small integer, so a path sees finitely many.
OctagonDomain::State OctagonDomain::widen(const State& ancestor, const State& state, const Prec& precision) {
  State widened;
  for (const auto& [direction, bound] : state) {
    std::set<Bound> stops;
    if (bound.value.is_integer() && bound.value.abs() <= precision.exact_up_to) stops.insert(bound);
    if (const auto old = stated_bound(ancestor, direction); old && bound <= *old) stops.insert(*old);
    if (const auto tracked = precision.thresholds.find(direction); tracked != precision.thresholds.end()) {
      if (const auto next = tracked->second.lower_bound(bound); next != tracked->second.end())
        stops.insert(*next);
    }
    if (!stops.empty()) widened.emplace(direction, *stops.begin());
  }
  return widened;
}

std::optional<OctagonDomain::State> OctagonDomain::merge(const State& state, const State& other,
                                                         const Prec& /*precision*/) {
  State joined;
  for (const State* either : {&state, &other}) {
    for (const auto& [direction, bound] : *either) {
      const auto first = best_bound(state, direction);
      const auto second = best_bound(other, direction);
      if (first && second) joined.emplace(direction, std::max(*first, *second));
    }
  }
  return joined;
}

Term OctagonDomain::formula(const State& state) const {
  using Kind = LinearConstraint::Kind;
  std::vector<Term> constraints;
  const auto is_needed = [&](const Direction& direction) {
    const auto implied = implied_bound(state, direction);
    return !implied || state.at(direction) < *implied;
  };
  for (const auto& [direction, bound] : state) {
    if (!is_needed(direction)) continue;
    const bool is_equation = has_one_value(state, direction) && is_needed(direction.opposite());
    if (is_equation && direction.sign < 0) continue;
    LinearConstraint constraint{sum_along(direction), bound.is_closed ? Kind::AtMost : Kind::Below,
                                ctx_->sort(direction.variable)};
    constraint.sum.constant = -bound.value;
    if (is_equation) constraint.kind = Kind::Equal;
    constraints.push_back(constraint.to_term(*ctx_));
  }
  return ctx_->all(constraints);
}

OctagonDomain::Prec OctagonDomain::refine(Prec precision, const Hint& hint) const {
  // Each pair costs four optimisations in every step, so a wide hint relates only what one atom relates.
  constexpr std::size_t largest_pack = 10;
  const std::vector<Term> numbers = numbers_among(*ctx_, hint.variables);
  for (const Term variable : numbers) track(precision.thresholds, along(variable, 1));
  if (numbers.size() <= largest_pack) track_pairs(*ctx_, precision.thresholds, numbers);
  bool is_expressed = !hint.formula.is_true();
  for (const Term atom : atoms(*ctx_, hint.formula)) {
    const std::vector<Term> related = numbers_among(*ctx_, variables_of(*ctx_, atom));
    if (related.empty()) continue;
    if (related.size() <= largest_pack) track_pairs(*ctx_, precision.thresholds, related);
    const auto constraint = LinearConstraint::of(*ctx_, atom);
    if (constraint && constraint->sum.coefficients.empty()) continue;
    if (!constraint || !add_thresholds(*ctx_, precision.thresholds, *constraint)) is_expressed = false;
  }
  if (!numbers.empty() && !is_expressed) ++precision.exact_up_to;
  return precision;
}

}  // namespace hone
