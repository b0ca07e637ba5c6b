#include "hone/checkers/sysml/detail/queries.h"
#include "hone/core/linear.h"
#include "hone/core/simplifier.h"
#include "hone/solver/projection.h"

namespace hone::sysml::detail {
namespace {

using Extreme = Queries::Extreme;
using ExtremeKind = Extreme::Kind;

/// The upper end of a cube over one real variable. Nothing if the cube is not an interval.
std::optional<Extreme> upper_end(Context& ctx, std::span<const Term> cube, Term variable) {
  Extreme end{ExtremeKind::Unbounded};
  for (const Term literal : cube) {
    if (hone::variables_of(ctx, literal).empty()) continue;
    const std::optional<LinearConstraint> limit = LinearConstraint::of(ctx, literal);
    if (!limit || limit->sum.coefficients.size() != 1 || limit->sum.coefficient(variable) == 0)
      return std::nullopt;
    const Number factor = limit->sum.coefficient(variable);
    if (factor.sign() < 0 && limit->kind != LinearConstraint::Kind::Equal) continue;
    const Extreme here{ExtremeKind::Exact, -limit->sum.constant / factor,
                       limit->kind != LinearConstraint::Kind::Below};
    if (end.kind == ExtremeKind::Unbounded ||
        std::tie(here.value, here.is_attained) < std::tie(end.value, end.is_attained))
      end = here;
  }
  return end;
}

/// The fraction with the least denominator in [lo, hi].
Number simplest_between(const Number& lo, const Number& hi) {
  if (lo.ceil() <= hi) return lo.ceil();
  const Number whole = lo.floor();
  return whole + 1 / simplest_between(1 / (hi - whole), 1 / (lo - whole));
}

}  // namespace

/// Each model stands for an interval of values, and the next one must lie beyond it.
std::optional<Extreme> Queries::by_projection(Term formula, Term objective) {
  constexpr int most_rounds = 40;
  Extreme best{ExtremeKind::Empty};
  for (int round = 0; round < most_rounds; ++round) {
    const Term bound = ctx_.real(best.value);
    const Term beyond = best.is_attained ? ctx_.lt(bound, objective) : ctx_.le(bound, objective);
    const Answer answer = check(best.kind == ExtremeKind::Empty ? formula : ctx_.all({formula, beyond}));
    if (answer != Answer::Sat) return answer == Answer::Unsat ? best : Extreme();
    std::optional<Extreme> end;
    try {
      Evaluator model = model_of(ctx_, solver());
      end = upper_end(ctx_, project(ctx_, {&formula, 1}, {objective}, model), objective);
    } catch (const Unsupported&) {
      return std::nullopt;
    }
    if (!end || end->kind == ExtremeKind::Unbounded) return end;
    best = *end;
  }
  return std::nullopt;
}

Extreme Queries::by_bisection(Term formula, Term objective) {
  constexpr int far_bits = 256;
  constexpr int fine_bits = 60;
  const Sort sort = ctx_.sort(objective);
  bool is_sure = true;
  const auto can = [&](Term condition) {
    const Answer answer = is_sure ? check(ctx_.all({formula, condition})) : Answer::Unknown;
    is_sure &= answer != Answer::Unknown;
    return answer == Answer::Sat;
  };
  const auto reaches = [&](const Number& value) {
    return can(ctx_.le(ctx_.constant(sort, value), objective));
  };
  if (!can(kTrue)) return {is_sure ? ExtremeKind::Empty : ExtremeKind::Unknown};
  if (reaches(Number::power_of_two(far_bits))) return {ExtremeKind::Unbounded};
  Number lo = -2;
  Number hi = 2;
  while (is_sure && !reaches(lo)) lo *= lo.abs();
  while (is_sure && reaches(hi)) hi *= hi;
  const Number finest = sort.is_int() ? 1 : Number::power_of_two(-fine_bits);
  while (is_sure && hi - lo > finest) {
    const Number middle = ((lo + hi) / 2 / finest).floor() * finest;
    (reaches(middle) ? lo : hi) = middle;
  }
  if (!is_sure || sort.is_int()) return {is_sure ? ExtremeKind::Exact : ExtremeKind::Unknown, lo, true};
  const Number guess = simplest_between(lo, hi);
  const Term bound = ctx_.real(guess);
  if (can(ctx_.lt(bound, objective))) return {};
  if (can(ctx_.eq(bound, objective))) return {ExtremeKind::Exact, guess, true};
  // It is the least bound unless some margin below it is empty too.
  const Term margin = ctx_.variable("margin", Sort::real());
  const Term keeps_off = ctx_.implies(formula, ctx_.le(ctx_.add(objective, margin), bound));
  const Term is_loose = ctx_.all({ctx_.lt(ctx_.real(0), margin),
                                  quantify(ctx_, Op::Forall, hone::variables_of(ctx_, formula), keeps_off)});
  return {is_sure && check(is_loose) == Answer::Unsat ? ExtremeKind::Exact : ExtremeKind::Unknown, guess,
          false};
}

Extreme Queries::extreme(Term formula, Term variable, int sign) {
  const Sort sort = ctx_.sort(variable);
  const Term objective = ctx_.variable("objective", sort);
  const Term goal = simplify(
      ctx_, ctx_.all({encoded(formula), ctx_.eq(objective, ctx_.mul(ctx_.constant(sort, sign), variable))}));
  Extreme found;
  session_.budget.within(slice(0.25), [&] {
    const std::optional<Extreme> projected = sort.is_real() ? by_projection(goal, objective) : std::nullopt;
    found = projected ? *projected : by_bisection(goal, objective);
  });
  found.value *= sign;
  return found;
}

}  // namespace hone::sysml::detail
