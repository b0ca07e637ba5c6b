#include "hone/analysis/domains/interval.h"

#include <algorithm>

#include "hone/core/linear.h"
#include "hone/core/specialise.h"

namespace hone {
namespace {

using Bound = std::optional<Number>;

Bound negated(const Bound& bound) { return bound ? Bound(-*bound) : std::nullopt; }
bool at_most(const Bound& high, const Bound& other) { return !other || (high && *high <= *other); }

/// The least stop at or above `high`. With `sign` -1, everything is mirrored to serve lower bounds.
Bound widened(const Bound& old_high, const Bound& high, const IntervalDomain::Prec& precision, int sign) {
  if (!high || (high->is_integer() && high->abs() <= precision.exact_up_to)) return high;
  Bound best = at_most(high, old_high) ? old_high : std::nullopt;
  for (const Number& threshold : precision.thresholds) {
    if (*high <= threshold * sign && at_most(threshold * sign, best)) best = threshold * sign;
  }
  return best;
}

IntervalDomain::Interval between(const Optimum& least, const Optimum& most) {
  using Interval = IntervalDomain::Interval;
  const Number& value = most.value;
  const bool is_single = most.is_bound() && least == most;
  return is_single ? Interval{value, value}
                   : Interval{least.is_bound() ? Bound(least.value.floor()) : std::nullopt,
                              most.is_bound() ? Bound(value.ceil()) : std::nullopt};
}

}  // namespace

void IntervalDomain::post(const State& state, const Relation& action, const Prec& precision,
                          Sink<State> out) {
  Context& ctx = backend_->ctx();
  const Relation step = specialise_under(ctx, action, ctx.all({formula(state), action.given()}));
  if (step.guard().is_false()) return;
  const Term enabled = ctx.all({formula(state), action.given(), step.guard()});
  if (optimiser_.check(enabled) == Answer::Unsat) return;
  Substitution after = step.after(ctx);
  State successor;
  for (const Term variable : precision.variables) {
    const Term term = after(variable);
    const Interval range = between(optimiser_.minimise(enabled, term), optimiser_.maximise(enabled, term));
    if (range != Interval()) successor.emplace(variable, range);
  }
  out(std::move(successor));
}

bool IntervalDomain::leq(const State& state, const State& other) {
  return std::ranges::all_of(other, [&](const auto& wider) {
    const auto own = state.find(wider.first);
    return own != state.end() && at_most(own->second.high, wider.second.high) &&
           at_most(negated(own->second.low), negated(wider.second.low));
  });
}

IntervalDomain::State IntervalDomain::widen(const State& ancestor, State state, const Prec& precision) {
  for (auto& [variable, range] : state) {
    const Interval old = ancestor.contains(variable) ? ancestor.at(variable) : Interval();
    range = {negated(widened(negated(old.low), negated(range.low), precision, -1)),
             widened(old.high, range.high, precision, 1)};
  }
  std::erase_if(state, [](const auto& entry) { return entry.second == Interval(); });
  return state;
}

Term IntervalDomain::formula(const State& state) const {
  Context& ctx = backend_->ctx();
  std::vector<Term> bounds;
  for (const auto& [variable, range] : state) {
    const Sort sort = ctx.sort(variable);
    if (range.low && range.low == range.high) {
      bounds.push_back(ctx.eq(variable, ctx.constant(sort, *range.low)));
      continue;
    }
    if (range.low) bounds.push_back(ctx.le(ctx.constant(sort, *range.low), variable));
    if (range.high) bounds.push_back(ctx.le(variable, ctx.constant(sort, *range.high)));
  }
  return ctx.all(bounds);
}

IntervalDomain::Prec IntervalDomain::refine(Prec precision, const Hint& hint) const {
  Context& ctx = backend_->ctx();
  bool bounds_suffice = !hint.formula.is_true();
  bool numeric = false;
  for (const Term variable : hint.variables) {
    if (!ctx.sort(variable).is_numeric()) continue;
    precision.variables.insert(variable);
    numeric = true;
  }
  for (const Term atom : atoms(ctx, hint.formula)) {
    const auto constraint = LinearConstraint::of(ctx, atom);
    if (!constraint || constraint->sum.coefficients.empty()) continue;
    const auto& [term, coefficient] = *constraint->sum.coefficients.begin();
    if (constraint->sum.coefficients.size() > 1 || !ctx.is_variable(term)) {
      bounds_suffice = false;
      continue;
    }
    // Thresholds serve all variables, so they are integers.
    const Number bound = (-constraint->sum.constant / coefficient).floor();
    precision.thresholds.insert({bound - 1, bound, bound + 1});
  }
  if (numeric && !bounds_suffice) ++precision.exact_up_to;
  return precision;
}

}  // namespace hone
