#include "hone/analysis/engines/detail/moves.h"

#include <algorithm>

#include "hone/core/linear.h"
#include "hone/core/simplifier.h"
#include "hone/solver/projection.h"

namespace hone::detail {
namespace {

Term copy_of(Context& ctx, Term variable) { return ctx.variable(ctx.name(variable), ctx.sort(variable)); }

/// Gives each quotient by a constant a local, so that it can drift too.
void name_quotients(Context& ctx, Move& move) {
  TermMap<Term> replacements;
  std::vector<Term> parts{move.guard};
  for (const Term term : subterms(ctx, parts)) {
    if (ctx.op(term) != Op::IntDiv && ctx.op(term) != Op::Mod) continue;
    const Term divisor = ctx.argument(term, 1);
    if (!ctx.is_constant(divisor) || ctx.value(divisor).number() == 0) continue;
    const Term quotient = move.locals.emplace_back(ctx.variable("quotient", Sort::integer()));
    const Term dividend = Substitution(ctx, replacements)(ctx.argument(term, 0));
    const Term remainder = ctx.sub(dividend, ctx.mul(divisor, quotient));
    parts.push_back(ctx.le(ctx.integer(0), remainder));
    parts.push_back(ctx.lt(remainder, ctx.integer(ctx.value(divisor).number().abs())));
    replacements.emplace(term, ctx.op(term) == Op::Mod ? remainder : quotient);
  }
  parts[0] = Substitution(ctx, std::move(replacements))(parts[0]);
  move.guard = simplify(ctx, ctx.all(parts));
}

/// Branches with the same effect leave no trace in the guard, but consume other choices. All rounds of a
/// repetition must take the same one, so its condition gets a local.
void name_lost_conditions(Context& ctx, const Block& block, std::span<const Term> state, Move& move) {
  const std::vector<Term> present = subterms(ctx, {&move.guard, 1});
  const TermSet kept(present.begin(), present.end());
  for (const Term raw : block.branch_conditions()) {
    const Term condition = simplify(ctx, raw);
    const auto is_settled = [&](Term atom) { return ctx.is_variable(atom) || kept.contains(atom); };
    if (std::ranges::all_of(atoms(ctx, condition), is_settled)) continue;
    for (const Term variable : variables_of(ctx, condition)) {
      if (std::ranges::count(state, variable) + std::ranges::count(move.locals, variable) == 0)
        move.locals.push_back(variable);
    }
    const Term taken = move.locals.emplace_back(ctx.variable("taken", Sort::boolean()));
    move.guard = ctx.all({move.guard, ctx.eq(taken, condition)});
  }
}

/// The variables that occur other than as summands of linear constraints.
std::vector<Term> rigid_variables(Context& ctx, Term conjunction) {
  std::vector<Term> opaque;
  for (const Term literal : conjuncts(ctx, conjunction)) {
    const auto constraint = LinearConstraint::of(ctx, literal);
    if (!constraint) opaque.push_back(literal);
    for (const auto& [term, coefficient] : constraint.value_or(LinearConstraint()).sum.coefficients) {
      if (!ctx.is_variable(term)) opaque.push_back(term);
    }
  }
  return variables_of(ctx, opaque);
}

Number pairs_among(const Number& count) { return count * (count - 1) / 2; }

}  // namespace

Moves::Moves(Backend& backend, const Program& program)
    : backend_(backend), ctx_(backend.ctx()), solver_(backend.make_solver()) {
  for (const Variable& variable : program.variables) state_.push_back(variable.term);
  for (EdgeId id = 0; id < program.edges.size(); ++id) {
    const Block& block = blocks_.emplace_back(ctx_, program, id, backend.budget());
    Move& move = moves_.emplace_back(Move{block.source(), block.target(), kTrue, {}, id});
    Substitution after = block.relation().after(ctx_);
    std::vector<Term> parts{block.relation().guard()};
    for (const Term variable : state_)
      parts.push_back(ctx_.eq(move.locals.emplace_back(copy_of(ctx_, variable)), after(variable)));
    std::ranges::copy(block.relation().locals(), std::back_inserter(move.locals));
    move.guard = simplify(ctx_, ctx_.all(parts));
    name_lost_conditions(ctx_, block, state_, move);
    name_quotients(ctx_, move);
  }
}

Relation Moves::relation(const Move& move) const {
  std::vector<Update> updates;
  for (std::size_t i = 0; i < state_.size(); ++i) updates.push_back({state_[i], move.locals[i]});
  return Relation(move.guard, std::move(updates), move.locals);
}

Term Moves::way_through(const Move& edge, const Valuation& values) {
  Evaluator model(ctx_, values);
  std::vector<Term> formulas{edge.guard};
  // A counter that wraps around takes another way than one that grows, though no condition tells them apart.
  for (std::size_t i = 0; edge.source == edge.target && i < state_.size(); ++i) {
    if (!ctx_.sort(state_[i]).is_int()) continue;
    const Term same = ctx_.eq(state_[i], edge.locals[i]);
    formulas.push_back(model.holds(same) ? same : ctx_.negate(same));
  }
  return simplify(ctx_, ctx_.all(implicant(ctx_, formulas, model)));
}

const Move& Moves::restricted(const Move& edge, Term guard) {
  Move& way = moves_.emplace_back(edge);
  way.guard = guard;
  return way;
}

Move Moves::one_round(std::span<const Move* const> cycle) {
  Move loop{cycle[0]->source, cycle[0]->source, kTrue, {}};
  for (const Term variable : state_) loop.locals.push_back(copy_of(ctx_, variable));
  std::vector<Term> guards;
  for (const Move* move : cycle) {
    TermMap<Term> copies;
    for (std::size_t i = 0; !loop.round.empty() && i < state_.size(); ++i)
      copies.emplace(state_[i], loop.round.back().locals[i]);
    Move::Part& part = loop.round.emplace_back(Move::Part{move, {}});
    for (const Term local : move->locals)
      copies.emplace(local, part.locals.emplace_back(copy_of(ctx_, local)));
    std::ranges::copy(part.locals, std::back_inserter(loop.locals));
    guards.push_back(Substitution(ctx_, std::move(copies))(move->guard));
  }
  loop.guard = ctx_.all(guards);
  return loop;
}

bool Moves::find_drifts(Move& loop, std::span<const Value> state, bool curved) {
  const std::vector<Term> rigid = rigid_variables(ctx_, loop.guard);
  std::map<Term, std::pair<Term, Term>> unknowns;
  const Term zero = ctx_.integer(0);
  std::vector<Term> candidates = state_;
  candidates.insert(candidates.end(), loop.locals.begin() + std::ssize(state_), loop.locals.end());
  for (const Term variable : candidates) {
    if (ctx_.sort(variable).is_int() && !std::ranges::binary_search(rigid, variable))
      unknowns[variable] = {copy_of(ctx_, variable), curved ? copy_of(ctx_, variable) : zero};
  }
  const auto in_round = [&](std::int64_t round) {
    TermMap<Term> shifted;
    for (const auto& [variable, drift] : unknowns) {
      shifted.emplace(variable,
                      ctx_.make(Op::Add, {variable, ctx_.mul(ctx_.integer(round), drift.first),
                                          ctx_.mul(ctx_.integer(pairs_among(round)), drift.second)}));
    }
    return Substitution(ctx_, std::move(shifted));
  };
  // Polynomials that agree in one round more than their degree agree in all.
  const Scope scope(*solver_);
  for (std::int64_t round = 0; round < (curved ? 3 : 2); ++round) {
    Substitution now = in_round(round);
    Substitution next = in_round(round + 1);
    solver_->add(now(loop.guard));
    for (std::size_t i = 0; i < state_.size(); ++i)
      solver_->add(ctx_.eq(now(loop.round.back().locals[i]), next(state_[i])));
  }
  std::vector<Term> moving;
  std::vector<Term> here;
  for (std::size_t i = 0; i < state_.size(); ++i) {
    if (!unknowns.contains(state_[i])) continue;
    moving.push_back(ctx_.negate(ctx_.eq(unknowns[state_[i]].first, zero)));
    here.push_back(ctx_.eq(state_[i], ctx_.integer(state[i].number())));
  }
  solver_->add(ctx_.any(moving));
  if (solver_->check({ctx_.all(here)}) != Answer::Sat && solver_->check() != Answer::Sat) return false;
  for (const auto& [variable, drift] : unknowns) {
    const Move::Drift found{variable, solver_->value(drift.first).number(),
                            solver_->value(drift.second).number()};
    if (found.speed != 0 || found.gain != 0) loop.drifts.push_back(found);
  }
  return true;
}

/// Turns the guard of one round into that of all.
void Moves::repeat(Move& loop) {
  const Term more = loop.more_rounds = loop.locals.emplace_back(ctx_.variable("rounds", Sort::integer()));
  const Term pairs = loop.locals.emplace_back(ctx_.variable("pairs", Sort::integer()));
  std::vector<Term> parts{loop.guard, ctx_.le(ctx_.integer(0), more)};
  TermMap<Term> second;
  TermMap<Term> last;
  for (const auto& [variable, speed, gain] : loop.drifts) {
    second.emplace(variable, ctx_.add(variable, ctx_.integer(speed)));
    last.emplace(variable, ctx_.make(Op::Add, {variable, ctx_.mul(ctx_.integer(speed), more),
                                               ctx_.mul(ctx_.integer(gain), pairs)}));
    if (gain != 0) parts.push_back(ctx_.eq(ctx_.add(ctx_.add(pairs, pairs), more), ctx_.mul(more, more)));
  }
  for (const Term literal : conjuncts(ctx_, loop.guard)) {
    const LinearSum sum = LinearConstraint::of(ctx_, literal).value_or(LinearConstraint()).sum;
    Number speed;
    Number gain;
    for (const Move::Drift& drift : loop.drifts) {
      speed += sum.coefficient(drift.variable) * drift.speed;
      gain += sum.coefficient(drift.variable) * drift.gain;
    }
    // A sum that rises and then falls could pass its bound between the ends.
    if (speed > 0 && gain < 0) parts.push_back(ctx_.le(more, ctx_.integer((speed / -gain).floor() + 1)));
  }
  Substitution in_second(ctx_, std::move(second));
  Substitution in_last(ctx_, std::move(last));
  parts.push_back(in_last(loop.guard));
  for (std::size_t i = 0; i < state_.size(); ++i) {
    const Term after_round = loop.round.back().locals[i];
    parts.push_back(ctx_.eq(after_round, in_second(state_[i])));
    parts.push_back(ctx_.eq(loop.locals[i], in_last(after_round)));
  }
  loop.guard = simplify(ctx_, ctx_.all(parts));
}

const Move* Moves::accelerated(std::span<const Move* const> cycle, std::span<const Value> state) {
  Move loop = one_round(cycle);
  if (!find_drifts(loop, state, false) && !find_drifts(loop, state, true)) return nullptr;
  repeat(loop);
  ++backend_.stats().counts["acceleration.loops"];
  return &moves_.emplace_back(std::move(loop));
}

void Moves::write(const Move& move, std::vector<Value>& state, std::span<const Value> locals,
                  Run& run) const {
  constexpr std::size_t most_written = 2'000'000;
  backend_.budget().poll();
  if (run.steps.size() > most_written) throw Unsupported("a counterexample that is too long to write down");
  Valuation values;
  for (std::size_t i = 0; i < state_.size(); ++i) values.emplace(state_[i], state[i]);
  for (std::size_t i = 0; i < locals.size(); ++i) values.emplace(move.locals[i], locals[i]);
  if (move.round.empty()) run.steps.push_back(blocks_[move.edge].steps(ctx_, values).at(0));

  const Number count = move.round.empty() ? 0 : values.at(move.more_rounds).number() + 1;
  const std::int64_t rounds = count.to_int64().value_or(std::numeric_limits<std::int64_t>::max());
  const bool innermost =
      std::ranges::all_of(move.round, [](const Move::Part& part) { return part.move->round.empty(); });
  const bool straight =
      std::ranges::all_of(move.drifts, [](const Move::Drift& drift) { return drift.gain == 0; });
  const std::int64_t written = innermost ? std::min<std::int64_t>(rounds, straight ? 2 : 3) : rounds;
  if (written < rounds) {
    run.repetitions.push_back({static_cast<std::uint32_t>(run.steps.size()),
                               static_cast<std::uint32_t>(move.round.size()),
                               static_cast<std::uint32_t>(written), static_cast<std::uint64_t>(rounds)});
  }
  for (std::int64_t round = 0; round < written; ++round) {
    for (const Move::Part& part : move.round) {
      std::vector<Value> own;
      for (const Term local : part.locals) own.push_back(values.at(local));
      write(*part.move, state, own, run);
    }
    for (const auto& [variable, speed, gain] : move.drifts)
      values[variable] = values[variable].number() + speed + (gain * round);
  }
  state.assign(locals.begin(), locals.begin() + std::ssize(state_));
}

}  // namespace hone::detail
