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

}  // namespace

/// An upper bound of `term` under the solver's assertions, by galloping up from a value that it attains.
Bound IntervalDomain::greatest(Term term, Number attained) {
  Context& ctx = backend_->ctx();
  const auto can_exceed = [&](const Number& bound) {
    return solver_->check({ctx.lt(ctx.constant(ctx.sort(term), bound), term)}) != Answer::Unsat;
  };
  if (!can_exceed(attained)) return attained;
  Number exceeded = attained.floor();
  if (can_exceed(exceeded + Number::power_of_two(64))) return std::nullopt;
  Number stride = 1;
  for (; can_exceed(exceeded + stride); stride *= 2) exceeded += stride;
  while (stride > 1) {
    stride = stride / 2;
    if (can_exceed(exceeded + stride)) exceeded += stride;
  }
  return exceeded + 1;
}

void IntervalDomain::post(const State& state, const Relation& action, const Prec& precision,
                          Sink<State> out) {
  Context& ctx = backend_->ctx();
  const Relation step = specialise_under(ctx, action, ctx.all({formula(state), action.given()}));
  if (step.guard().is_false()) return;
  if (!solver_) solver_ = backend_->make_solver();
  const Scope scope(*solver_);
  solver_->add(ctx.all({formula(state), action.given(), step.guard()}));
  const Answer answer = solver_->check();
  if (answer != Answer::Sat) {
    if (answer == Answer::Unknown) out({});
    return;
  }
  Substitution after = step.after(ctx);
  Evaluator model = model_of(ctx, *solver_);
  std::map<Term, Number> attained;
  for (const Term variable : precision.variables) {
    if (const auto value = model.try_evaluate(after(variable))) attained.emplace(variable, value->number());
  }
  State successor;
  for (const auto& [variable, value] : attained) {
    const Term term = after(variable);
    const Interval range =
        ctx.is_constant(term)
            ? Interval{value, value}
            : Interval{negated(greatest(ctx.make(Op::Neg, {term}), -value)), greatest(term, value)};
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
