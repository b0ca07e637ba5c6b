#include "hone/core/round.h"

#include <stdexcept>

#include "hone/core/applications.h"
#include "hone/core/interpreter.h"

namespace hone {
namespace {

/// Runs statements on terms, and takes the branches that their values take.
class PathFollower {
 public:
  PathFollower(Context& ctx, Round start)
      : ctx_(ctx), round_(std::move(start)), evaluate_(ctx, round_.values) {}

  void take(const Stmt& statement, std::span<const Value> choices) {
    choices_ = choices;
    statement.visit(*this);
  }

  Round finish() {
    std::vector<Update> updates;
    for (const Term variable : round_.state) {
      if (now_.contains(variable)) updates.push_back({variable, now_.at(variable)});
    }
    round_.relation = Relation(ctx_.all(guards_), std::move(updates), locals_);
    return round_;
  }

  void operator()(const Stmt::Assign& assign) {
    now_.insert_or_assign(assign.variable, current()(assign.value));
  }
  void operator()(const Stmt::Assume& assume) { guards_.push_back(current()(assume.condition)); }
  void operator()(const Stmt::Havoc& havoc) { choose(havoc.variable); }
  void operator()(const Stmt::Sequence& sequence) {
    for (const Stmt& part : sequence.parts) part.visit(*this);
  }
  void operator()(const Stmt::Choice& choice) {
    choice.branches.at(static_cast<std::size_t>(next_choice().number().to_int64().value_or(-1))).visit(*this);
  }
  void operator()(const Stmt::If& branch) {
    (decide(branch.condition) ? branch.then : branch.otherwise).visit(*this);
  }
  void operator()(const Stmt::Loop& loop) {
    for (std::int64_t i = loop.from; i < loop.to; ++i) {
      now_[loop.counter] = ctx_.integer(i);
      loop.body.visit(*this);
    }
  }
  void operator()(const Stmt::While& loop) {
    while (decide(loop.condition)) loop.body.visit(*this);
  }
  void operator()(const Relation& relation) {
    for (const Term local : relation.locals()) choose(local);
    Substitution before = current();
    guards_.push_back(before(relation.guard()));
    std::vector<Term> values;
    for (const Update& update : relation.updates()) values.push_back(before(update.value));
    for (std::size_t i = 0; i < values.size(); ++i) now_[relation.updates()[i].variable] = values[i];
  }

 private:
  Substitution current() {
    return {ctx_, [this](Term variable) { return now_.contains(variable) ? now_.at(variable) : variable; }};
  }

  const Value& next_choice() { return std::exchange(choices_, choices_.subspan(1)).front(); }

  void choose(Term variable) {
    const Term local = locals_.emplace_back(ctx_.variable(ctx_.name(variable), ctx_.sort(variable)));
    round_.values[local] = next_choice();
    now_[variable] = local;
  }

  bool decide(Term condition) {
    const Term now = current()(condition);
    const bool holds = evaluate_.holds(now);
    guards_.push_back(holds ? now : ctx_.negate(now));
    return holds;
  }

  Context& ctx_;
  Round round_;
  Evaluator evaluate_;
  std::span<const Value> choices_;
  TermMap<Term> now_;
  std::vector<Term> guards_;
  std::vector<Term> locals_;
};

}  // namespace

Relation Round::with_same_choices(Context& ctx) const {
  TermMap<Term> constants;
  for (const Term local : relation.locals())
    constants.emplace(local, ctx.constant(ctx.sort(local), values.at(local)));
  Substitution fixed(ctx, std::move(constants));
  std::vector<Update> updates;
  for (const auto& [variable, value] : relation.updates()) updates.push_back({variable, fixed(value)});
  return Relation(fixed(relation.guard()), std::move(updates));
}

Round round_of(Context& ctx, const Program& program, const Run& lasso) {
  Round start{{}, Relation(), {}};
  for (const Variable& variable : program.variables) start.state.push_back(variable.term);
  std::size_t taken = 0;
  replay(ctx, program, lasso, [&](std::size_t done, const Valuation& state) {
    if (done == lasso.loop_from) start.values = state;
    taken = done;
  });
  if (taken != lasso.steps.size() || lasso.loop_from.value_or(taken) >= taken)
    throw std::invalid_argument("the lasso does not replay");
  PathFollower follower(ctx, std::move(start));
  for (const Run::Step& step : std::span(lasso.steps).subspan(lasso.loop_from.value_or(0)))
    follower.take(program.edges[step.edge].statement, step.choices);
  return follower.finish();
}

Round round_of(Context& ctx, const HornSystem& system, std::span<const Value> arguments,
               std::span<const HornSystem::Counterexample::Step> steps) {
  Round round{
      system.predicates[system.clauses[steps[0].clause].body[0].predicate].parameters, Relation(), {}};
  for (std::size_t i = 0; i < round.state.size(); ++i) round.values[round.state[i]] = arguments[i];
  std::vector<Term> now = round.state;
  std::vector<Term> guards;
  std::vector<Term> locals;
  for (const auto& [id, values, premises] : steps) {
    const HornSystem::Clause& original = system.clauses[id];
    TermMap<Term> known;
    for (std::size_t i = 0; i < now.size(); ++i) {
      if (ctx.is_variable(original.body[0].arguments[i]))
        known.emplace(original.body[0].arguments[i], now[i]);
    }
    const HornSystem::Clause clause = renamed(ctx, original, known);
    for (std::size_t i = 0; i < clause.variables.size(); ++i) {
      if (!known.contains(original.variables[i]))
        round.values[locals.emplace_back(clause.variables[i])] = values[i];
    }
    guards.insert(guards.end(), {clause.constraint, equated(ctx, now, clause.body[0])});
    now = clause.head.value().arguments;
  }
  std::vector<Update> updates;
  for (std::size_t i = 0; i < now.size(); ++i) updates.push_back({round.state[i], now[i]});
  round.relation = Relation(ctx.all(guards), std::move(updates), std::move(locals));
  return round;
}

}  // namespace hone
