#include "hone/core/threads/unrolling.h"

#include <algorithm>

#include "hone/core/diagnostics.h"
#include "hone/core/threads/liveness.h"

namespace hone::threads {
namespace {

using symex::kNo;
using symex::kYes;

std::vector<LocationId> starts_of(const ConcurrentProgram& program) {
  std::vector<LocationId> starts;
  for (const ConcurrentProgram::Thread& thread : program.threads) starts.push_back(thread.start);
  return starts;
}

Uses uses_of(const EventProgram::Step& step) {
  Uses uses{step.relation.terms(), step.relation.updates()};
  for (const Event& event : step.events) {
    uses.terms.insert(uses.terms.end(), {event.when, event.index.value_or(kTrue)});
    uses.terms.insert(uses.terms.end(), event.value.begin(), event.value.end());
  }
  return uses;
}

}  // namespace

Unrolling::Unrolling(const Context& ctx, const ConcurrentProgram& program, const Sharing& sharing,
                     const EventProgram& events, const std::map<LocationId, std::uint32_t>& rounds,
                     const Budget& budget)
    : ctx_(ctx),
      program_(program),
      sharing_(sharing),
      events_(events),
      rounds_(rounds),
      budget_(budget),
      live_(live_variables(ctx, program, sharing, std::span(events.variables),
                           [&](EdgeId edge) { return uses_of(events.steps[edge]); })),
      nest_(program.code, budget, starts_of(program)),
      stores_(ctx, events.variables, dag_, arrays_, paths_),
      values_(ctx, events.variables, dag_, arrays_, paths_, stores_),
      starts_(program.threads.size()),
      started_(starts_.size(), kNo),
      ended_(starts_.size(), kNo) {
  State first{{}, symex::Paths::kRoot};
  values_.begin(first.store);
  for (const auto& [variable, value] : events.initial)
    stores_.set(first.store, values_.place_of(variable), values_(value));
  run(0, first);
  if (!no_longer_alone_.empty()) memory_ = joined(std::move(no_longer_alone_));
  for (ThreadId thread = 1; thread < starts_.size(); ++thread) {
    if (starts_[thread].empty()) continue;
    // At most one of them is taken, but their paths need not show that.
    State start = starts_[thread][0];
    for (const State& other : std::span(starts_[thread]).subspan(1))
      stores_.join(start.store, dag_.negate(paths_.decided(other.path)), other.store);
    run(thread,
        {start.store,
         starts_[thread].size() == 1 ? start.path : paths_.decide(symex::Paths::kRoot, started_[thread])});
  }
  for (const auto& [taken, thread] : joins_)
    demands_.push_back(dag_.either(dag_.negate(taken), ended_[thread]));
}

Id Unrolling::initial_in_memory(Term variable, std::optional<Id> index) {
  const symex::Ref whole = stores_.whole(memory_.value().store, values_.place_of(variable));
  return index ? arrays_.read(whole, *index) : whole;
}

void Unrolling::run(ThreadId thread, State start) {
  constexpr std::size_t most_steps = 2'000'000;
  waiting_[nest_.place_of(program_.threads[thread].start)].push_back(std::move(start));
  while (!waiting_.empty()) {
    budget_.poll();
    if (steps_.size() > most_steps) throw Unsupported("threads that unroll to over 2 million steps");
    auto next = waiting_.extract(waiting_.begin());
    State state = joined(std::move(next.mapped()));
    const LocationId location = nest_.location_at(next.key());
    if (nest_.is_end(next.key())) {
      if (!end_round(location, state)) continue;
    } else if (nest_.loop_at(location)) {
      loops_.erase(location);
    }
    if (nest_.loop_at(location)) begin_round(location, state);
    if (location == program_.threads[thread].end)
      ended_[thread] = dag_.either(ended_[thread], paths_.decided(state.path));
    advance(thread, location, state);
  }
}

Unrolling::State Unrolling::joined(std::vector<State> states) {
  while (states.size() > 1) {
    // Neighbours that parted last are joined first, so that their decisions cancel.
    std::size_t best = 0;
    for (std::size_t i = 1; i + 1 < states.size(); ++i) {
      if (paths_.shared_depth(states[i].path, states[i + 1].path) >
          paths_.shared_depth(states[best].path, states[best + 1].path))
        best = i;
    }
    State& first = states[best];
    const State& second = states[best + 1];
    const auto [path, takes_first] = paths_.join(first.path, second.path);
    stores_.join(first.store, takes_first, second.store);
    first.path = path;
    first.section = first.section == kNo || second.section == kNo
                        ? kNo
                        : dag_.ite(takes_first, first.section, second.section);
    first.earlier.resize(std::max(first.earlier.size(), second.earlier.size()));
    for (std::size_t i = 0; i < second.earlier.size(); ++i)
      first.earlier[i] = first.earlier[i] || second.earlier[i];
    states.erase(states.begin() + static_cast<std::ptrdiff_t>(best) + 1);
  }
  return std::move(states[0]);
}

void Unrolling::begin_round(LocationId head, State& state) {
  Loop& loop = loops_[head];
  loop = {stores_.fork(state.store), steps_.size(), accesses_.size(), loop.rounds, false,
          loop.has_only_paused,      loop.locks};
}

/// An atomic update that writes what it has read does not.
Id Unrolling::changes_memory(std::size_t access) {
  const Access& write = accesses_[access];
  if (write.event->kind != Event::Kind::Write || pauses(write)) return kNo;
  Id changes = write.happens;
  if (!program_.action(steps_[write.step].edge).is_update) return changes;
  for (std::size_t after = access; after > 0 && accesses_[after - 1].step == write.step; --after) {
    const Access& read = accesses_[after - 1];
    if (read.event->kind != Event::Kind::Read || read.event->cell != write.event->cell ||
        read.index != write.index)
      continue;
    Id is_same = read.happens;
    for (std::size_t part = 0; part < read.value.size(); ++part)
      is_same = dag_.both(is_same, dag_.equal(read.value[part], write.value[part]));
    changes = dag_.both(changes, dag_.negate(is_same));
  }
  return changes;
}

/// A round that leaves memory and its thread as they were can be taken out of an execution, so no round
/// follows it. If it ends with a pause, that holds from the second such round on, since one longer pause does
/// for both.
Id Unrolling::needs_another_round(LocationId head, const State& state) {
  Loop& loop = loops_.at(head);
  Id changes = changes_anything(head, state);
  Id has_paused = kNo;
  for (const Access& access : std::span(accesses_).subspan(loop.first_access)) {
    if (!pauses(access)) {
      changes = dag_.either(changes, dag_.both(has_paused, access.happens));
    } else if (access.event->kind == Event::Kind::Write) {
      has_paused = dag_.either(has_paused, access.happens);
      loop.locks.emplace(access.event->cell, access.index);
    }
  }
  if (loop.locks.size() > 1) changes = dag_.either(changes, has_paused);
  const Id earlier = std::exchange(loop.has_only_paused, dag_.both(has_paused, dag_.negate(changes)));
  return dag_.either(changes, dag_.both(has_paused, dag_.negate(earlier)));
}

Id Unrolling::changes_anything(LocationId head, const State& state) {
  const Loop& loop = loops_.at(head);
  Id changes = kNo;
  for (std::size_t access = loop.first_access; access < accesses_.size(); ++access)
    changes = dag_.either(changes, changes_memory(access));
  for (const Step& step : std::span(steps_).subspan(loop.first_step)) {
    const ConcurrentProgram::Action& action = program_.action(step.edge);
    if (action.starts || action.joins) changes = dag_.either(changes, step.taken);
  }
  for (const std::uint32_t variable : stores_.differences(loop.store, state.store)) {
    const bool matters = sharing_.is_alone(head) || live_[head].contains(variable);
    if (variable >= events_.without_dependencies || !matters) continue;
    const symex::Ref before = stores_.whole(loop.store, variable);
    const symex::Ref after = stores_.whole(state.store, variable);
    if (before != after)
      changes = dag_.either(
          changes, stores_.sort(variable).is_array() ? kYes : dag_.negate(dag_.equal(before, after)));
  }
  return changes;
}

bool Unrolling::end_round(LocationId head, State& state) {
  const bool is_plain = nest_.loop_at(head).value().is_plain && loops_.contains(head);
  const Id goes_on = is_plain && !program_.atomic.contains(head) ? needs_another_round(head, state) : kYes;
  paths_.enter(state.path);
  if (paths_.settled(goes_on) == kNo) return false;
  state.path = paths_.decide(state.path, paths_.settled(goes_on));
  Loop& loop = loops_[head];
  // A round that no run can leave is one of a loop with a known number of them.
  constexpr std::size_t most_free_accesses = 400;
  constexpr std::size_t most_free_steps = 200'000;
  const bool is_free = is_plain && nest_.loop_at(head).value().has_exit && !loop.is_left &&
                       accesses_.size() < most_free_accesses && steps_.size() < most_free_steps;
  const auto bound = rounds_.find(head);
  if (is_free || ++loop.rounds <= (bound == rounds_.end() ? 0 : bound->second)) return true;
  cuts_.push_back({paths_.decided(state.path), head, program_.atomic.contains(head)});
  return false;
}

bool Unrolling::are_exclusive(EdgeId first, EdgeId second) const {
  const auto parts_of = [&](EdgeId edge) {
    std::vector<Term> parts{events_.steps[edge].relation.guard()};
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const Term part = parts[i];
      if (ctx_.op(part) == Op::And) std::ranges::copy(ctx_.arguments(part), std::back_inserter(parts));
    }
    return parts;
  };
  const auto denies = [&](Term a, Term b) { return ctx_.op(a) == Op::Not && ctx_.argument(a, 0) == b; };
  const std::vector<Term> others = parts_of(second);
  return std::ranges::any_of(parts_of(first), [&](Term a) {
    return std::ranges::any_of(others, [&](Term b) { return denies(a, b) || denies(b, a); });
  });
}

/// What an edge needs of the thread that it starts or joins.
Id Unrolling::readiness(EdgeId edge, Id wants_to, LocationId location) {
  const ConcurrentProgram::Action& action = program_.action(edge);
  const bool may_wait =
      action.joins || action.needs_race ||
      (!program_.atomic.contains(location) && program_.atomic.contains(program_.code.edges[edge].target));
  const Id is_ready = may_wait ? dag_.symbol(1) : kYes;
  if (!action.starts) return is_ready;
  const ConcurrentProgram::Thread& thread = program_.threads[*action.starts];
  const Id again = dag_.both(wants_to, started_[*action.starts]);
  if (thread.is_replicated && again != kNo)
    cuts_.push_back({again, std::nullopt, program_.atomic.contains(location)});
  if (thread.is_replicated && program_.atomic.contains(location))
    throw Unsupported("starting any number of threads within an atomic section, as events");
  return dag_.both(is_ready, dag_.negate(started_[*action.starts]));
}

void Unrolling::advance(ThreadId thread, LocationId location, State& state) {
  paths_.enter(state.path);
  values_.begin(state.store);
  std::vector<std::pair<const symex::LoopNest::Step*, Id>> branches;
  for (const symex::LoopNest::Step& step : nest_.steps_from(location)) {
    if (const Id guard = values_(events_.steps[step.edge].relation.guard()); guard != kNo)
      branches.emplace_back(&step, guard);
  }
  const Id reached = paths_.decided(state.path);
  Id none_yet = kYes;
  Id any = kNo;
  for (auto branch = branches.begin(); branch != branches.end(); ++branch) {
    const EdgeId edge = branch->first->edge;
    const bool has_rival = std::any_of(branch + 1, branches.end(), [&](const auto& later) {
      return dag_.both(branch->second, later.second) != kNo && !are_exclusive(edge, later.first->edge);
    });
    Id decision = dag_.both(dag_.both(none_yet, branch->second), has_rival ? dag_.symbol(1) : kYes);
    decision = dag_.both(decision, readiness(edge, dag_.both(reached, decision), location));
    if (has_rival) none_yet = dag_.both(none_yet, dag_.negate(decision));
    any = dag_.either(any, decision);
    if (decision != kNo)
      take(thread, *branch->first,
           {stores_.fork(state.store), paths_.decide(state.path, decision), state.section, state.earlier});
  }
  // A thread that is stuck in a section would stop all others, so it does not enter it.
  if (program_.atomic.contains(location) && any != kYes)
    demands_.push_back(dag_.either(dag_.negate(reached), any));
}

void Unrolling::take(ThreadId thread, const symex::LoopNest::Step& step, State state) {
  const Relation& relation = events_.steps[step.edge].relation;
  const ConcurrentProgram::Action& action = program_.action(step.edge);
  const Program::Edge& edge = program_.code.edges[step.edge];
  const Id taken = paths_.decided(state.path);
  paths_.enter(state.path);
  values_.forget();
  if (!program_.atomic.contains(edge.source)) state.section = dag_.constant(32, steps_.size());
  add_accesses(step.edge, state);
  std::vector<symex::Ref> values;
  for (const Update& update : relation.updates()) values.push_back(values_(update.value));
  for (std::size_t i = 0; i < values.size(); ++i)
    stores_.set(state.store, values_.place_of(relation.updates()[i].variable), values[i]);
  Step& record = steps_.emplace_back(Step{step.edge, thread, taken, {}});
  for (const Term local : relation.locals()) record.choices.push_back(values_.chosen(local));

  if (action.needs_race) needs_race_ = dag_.either(needs_race_, taken);
  if (action.joins) joins_.emplace_back(taken, *action.joins);
  if (step.fails) {
    fails_ = dag_.either(fails_, taken);
    return;
  }
  if (!program_.atomic.contains(edge.target)) state.section = kNo;
  if (sharing_.is_alone(edge.source) && !sharing_.is_alone(edge.target))
    no_longer_alone_.push_back({stores_.fork(state.store), state.path});
  if (action.starts) {
    started_[*action.starts] = dag_.either(started_[*action.starts], taken);
    starts_[*action.starts].push_back({stores_.fork(state.store), state.path});
  }
  const Place from = nest_.place_of(edge.source);
  for (auto& [head, loop] : loops_) {
    const Place end = nest_.loop_at(head).value().end;
    loop.is_left = loop.is_left || (nest_.place_of(head) <= from && from < end && step.target > end);
  }
  waiting_[step.target].push_back(std::move(state));
}

void Unrolling::add_accesses(EdgeId edge, State& state) {
  constexpr std::size_t most = 3000;
  for (const Event& event : events_.steps[edge].events) {
    const Id happens = dag_.both(paths_.decided(state.path), values_(event.when));
    if (happens == kNo) continue;
    if (accesses_.size() == most) throw Unsupported("threads that unroll to over 3000 events");
    Access& access = accesses_.emplace_back(Access{&event,
                                                   static_cast<std::uint32_t>(steps_.size()),
                                                   happens,
                                                   event.index ? values_(*event.index) : kNo,
                                                   {},
                                                   state.section,
                                                   event.own_bit ? values_(*event.own_bit) : kNo,
                                                   {},
                                                   state.earlier});
    for (const Term part : event.value) access.value.push_back(values_(part));
    for (const Term sources : event.dependencies) access.dependencies.push_back(values_(sources));
    state.earlier.resize(accesses_.size());
    state.earlier.back() = !event.thread;
  }
}

}  // namespace hone::threads
