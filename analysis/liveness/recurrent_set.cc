#include "hone/analysis/liveness/recurrent_set.h"

#include <algorithm>
#include <set>

#include "hone/analysis/liveness/quantities.h"
#include "hone/core/simplifier.h"
#include "hone/solver/projection.h"

namespace hone {
namespace {

/// Bounds by the present value and by the sign.
void add_bounds(Context& ctx, Term term, const Value& value, bool is_signed, std::vector<Term>& out) {
  const Sort sort = ctx.sort(term);
  const Op order = !sort.is_bit_vector() ? Op::Le : is_signed ? Op::BvSle : Op::BvUle;
  for (const Value& bound : {Value(0), Value(1), sort.is_numeric() ? Value(-1) : value, value}) {
    out.push_back(ctx.make(order, {term, ctx.constant(sort, bound)}));
    out.push_back(ctx.make(order, {ctx.constant(sort, bound), term}));
  }
}

/// A counter that moves in strides keeps its remainder. Where it wraps around, it keeps that by a power of
/// two.
void add_remainders(Context& ctx, Term term, const Number& now, const Number& later, std::vector<Term>& out) {
  constexpr std::int64_t widest = 64;
  const Sort sort = ctx.sort(term);
  if (now == later || (!sort.is_int() && !sort.is_bit_vector())) return;
  const Number stride = (later - now).abs();
  for (const Number& divisor : {stride.gcd(Number::power_of_two(widest)), stride}) {
    const Term rest = ctx.make(sort.is_int() ? Op::Mod : Op::BvUrem, {term, ctx.constant(sort, divisor)});
    if (divisor > 1) out.push_back(ctx.eq(rest, ctx.constant(sort, now.mod(divisor))));
  }
}

/// The general ones come first. Not all of them hold.
std::vector<Term> candidates_for(Context& ctx, const Round& round, Evaluator& model) {
  Substitution after = round.relation.after(ctx);
  const Term guard = detail::without_stores(ctx, round.relation.guard());
  std::vector<Term> found = as_bounds(ctx, implicant(ctx, {&guard, 1}, model));
  for (const Term literal : std::vector(found)) {
    const auto bound = LinearConstraint::of(ctx, literal);
    if (!bound) continue;
    const Term sum = bound->sum.to_term(ctx, bound->sort);
    found.push_back(detail::without_stores(ctx, ctx.le(after(sum), sum)));
  }
  for (const auto& [term, is_signed] : detail::quantities_of(ctx, round)) {
    if (!ctx.sort(term).is_bool()) add_bounds(ctx, term, model(term), is_signed, found);
    if (!ctx.sort(term).is_bool())
      add_remainders(ctx, term, model(term).number(), model(after(term)).number(), found);
    found.push_back(ctx.eq(term, ctx.constant(ctx.sort(term), model(term))));
  }
  for (const Term variable : detail::steering_state(ctx, round))
    found.push_back(ctx.eq(variable, ctx.constant(ctx.sort(variable), model(variable))));
  return found;
}

/// The candidates that the guard needs, and those that these need to be kept.
std::optional<Term> needed_part(Context& ctx, Solver& solver, const Relation& step,
                                std::span<const Term> kept) {
  Substitution after = step.after(ctx);
  std::set<Term> needed;
  for (Term goal = step.guard(); !goal.is_true();) {
    const Scope scope(solver);
    solver.add(ctx.negate(goal));
    for (const Term known : needed) solver.add(known);
    std::size_t count = 0;
    Answer answer = Answer::Sat;
    while ((answer = solver.check(kept.first(std::min(count, kept.size())))) != Answer::Unsat &&
           count < kept.size())
      count += 1 + count / 2;
    if (answer != Answer::Unsat) return std::nullopt;
    const std::vector<Term> more = minimal_core(solver);
    needed.insert(more.begin(), more.end());
    goal = after(ctx.all(more));
  }
  return ctx.all(std::vector(needed.begin(), needed.end()));
}

}  // namespace

std::optional<Term> find_recurrent_set(Backend& backend, const Round& round) {
  Context& ctx = backend.ctx();
  const Round fixed{round.state, round.with_same_choices(ctx), round.values};
  Evaluator model(ctx, fixed.values);
  Substitution after = fixed.relation.after(ctx);
  // Most rounds cannot even be taken twice.
  if (!model.holds(after(fixed.relation.guard()))) return std::nullopt;
  std::vector<Term> kept;
  Simplifier simplified(ctx);
  TermSet seen{kTrue};
  for (const Term candidate : candidates_for(ctx, fixed, model)) {
    if (model.holds(candidate) && model.holds(after(candidate)) && seen.insert(simplified(candidate)).second)
      kept.push_back(simplified(candidate));
  }
  const auto solver = backend.make_solver();
  for (Answer answer = Answer::Sat; answer != Answer::Unsat;) {
    const Scope scope(*solver);
    solver->add(ctx.all({ctx.all(kept), fixed.relation.guard(), ctx.negate(after(ctx.all(kept)))}));
    answer = solver->check();
    if (answer == Answer::Unknown) return std::nullopt;
    if (answer == Answer::Sat)
      std::erase_if(kept, [&](Term candidate) { return !solver->value(after(candidate)).is_true(); });
  }
  return needed_part(ctx, *solver, fixed.relation, kept);
}

}  // namespace hone
