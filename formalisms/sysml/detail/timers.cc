#include "hone/formalisms/sysml/detail/timers.h"

#include <algorithm>

namespace hone::sysml::detail {

Timers::Timers(Algebra& algebra, const Chart& chart, Store& store) : algebra_(algebra), store_(store) {
  for (const Chart::Transition& transition : chart.transitions) {
    if (!transition.is_timed() || transition.source == nullptr) continue;
    timers_.push_back(
        {&transition, store.declare("armed", Sort::boolean()), store.declare("timer", Sort::real())});
    if (transition.has_trigger(Trigger::Kind::At) && !clock_) clock_ = store.declare("clock", Sort::real());
  }
  if (!timers_.empty()) pending_ = store.declare("pending", Sort::real());
}

void Timers::arm(const Chart::State& source) {
  for (const auto& [transition, is_armed, remaining] : timers_) {
    if (transition->source != &source) continue;
    Term time = algebra_.real(
        store_.evaluate(Datum::Kind::Number, *transition->trigger().value, transition->frame()));
    const Number fixed = algebra_.known(Datum::number(time)).value_or(0);
    if (fixed > 0 && std::ranges::count(durations_, fixed) == 0) durations_.push_back(fixed);
    if (transition->has_trigger(Trigger::Kind::At))
      time = algebra_.make(Op::Sub, {time, store_.get(clock_.value_or(0))});
    store_.set(is_armed, kTrue);
    store_.set(remaining, time);
  }
}

void Timers::disarm(const Chart::State& source) {
  for (const Chart::Transition* transition : source.outgoing) disarm(*transition);
}

void Timers::disarm(const Chart::Transition& transition) {
  const auto timer = std::ranges::find(timers_, &transition, &Timer::transition);
  if (timer == timers_.end()) return;
  store_.set(timer->is_armed, kFalse);
  store_.set(timer->remaining, zero());
}

Term Timers::is_due(const Chart::Transition& transition) {
  const Timer& timer = *std::ranges::find(timers_, &transition, &Timer::transition);
  // As at the start of the step: a timer that this step arms waits for the next.
  return algebra_.all(
      {store_.variable(timer.is_armed), algebra_.make(Op::Le, {store_.variable(timer.remaining), zero()})});
}

/// The least of `limit` and what the armed timers have left. A limit of zero is none.
Term Timers::least_remaining(Term limit) {
  for (const Timer& timer : timers_) {
    const Term remaining = store_.variable(timer.remaining);
    const Term is_less = algebra_.any({algebra_.is(limit, 0), algebra_.make(Op::Lt, {remaining, limit})});
    limit = algebra_.ite(algebra_.all({store_.variable(timer.is_armed), is_less}), remaining, limit);
  }
  return limit;
}

void Timers::let_time_pass() {
  const Term span = least_remaining(store_.get(pending_));
  const auto change = [&](Op op, Store::Cell cell) {
    store_.set(cell, algebra_.make(op, {store_.get(cell), span}));
  };
  for (const Timer& timer : timers_)
    store_.when(store_.get(timer.is_armed), [&] { change(Op::Sub, timer.remaining); });
  change(Op::Sub, pending_);
  if (clock_) change(Op::Add, *clock_);
}

Term Timers::tick() {
  if (timers_.empty()) return kFalse;
  std::vector<Store::Branch> branches;
  branches.reserve(timers_.size() + 1);
  for (const Timer& timer : timers_)
    branches.emplace_back(is_due(*timer.transition), [&] { disarm(*timer.transition); });
  branches.emplace_back(algebra_.make(Op::Lt, {zero(), store_.get(pending_)}), [&] { let_time_pass(); });
  store_.branch(branches);
  Term acts = kFalse;
  for (const Store::Branch& branch : branches) acts = algebra_.any({acts, branch.first});
  return acts;
}

void Timers::describe(Machine& machine) {
  machine.next_deadline = least_remaining(zero());
  machine.durations = durations_;
  if (!timers_.empty())
    machine.pending =
        std::ranges::find(machine.variables, store_.variable(pending_)) - machine.variables.begin();
}

}  // namespace hone::sysml::detail
