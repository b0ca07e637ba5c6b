#include "hone/core/symex/execution.h"

#include <algorithm>

#include <absl/container/inlined_vector.h>

#include "hone/core/diagnostics.h"

namespace hone::symex {

Execution::Execution(const Context& ctx, const LoopNest& nest, const Budget& budget)
    : ctx_(ctx),
      nest_(nest),
      budget_(budget),
      stores_(ctx, nest.program().variables, dag_, arrays_, paths_),
      values_(ctx, nest.program().variables, dag_, arrays_, paths_, stores_) {}

void Execution::run(Policy policy) {
  const Program& program = nest_.program();
  if (program.locations[program.initial].error)
    throw Unsupported("a program that starts at an error, in symbolic execution");
  policy_.emplace(policy);
  Frame frame;
  frame.waiting[nest_.place_of(program.initial)].push_back({{}, Paths::kRoot});
  drain(frame);
}

void Execution::drain(Frame& frame) {
  while (!frame.waiting.empty() && frame.waiting.begin()->first < frame.end) {
    auto next = frame.waiting.extract(frame.waiting.begin());
    State state = joined(next.mapped());
    for (std::optional<Place> place = next.key(); place;) {
      const LocationId location = nest_.location_at(*place);
      if (nest_.is_end(*place)) {
        if (!end_round(frame, location, state)) break;
      } else if (nest_.loop_at(location)) {
        frame.loops[location] = {paths_.decided(state.path), dag_.symbolic_size()};
      }
      place = advance(frame, location, state);
    }
  }
}

// Neighbours that parted last are joined first, so that their decisions cancel.
Execution::State Execution::joined(const std::vector<State>& states) {
  std::vector<State> stack;
  const auto join_last = [&] {
    const State last = stack.back();
    stack.pop_back();
    stack.back() = joined(stack.back(), last);
  };
  for (const State& state : states) {
    while (stack.size() > 1 && paths_.shared_depth(stack[stack.size() - 2].path, stack.back().path) >
                                   paths_.shared_depth(stack.back().path, state.path))
      join_last();
    stack.push_back(state);
  }
  while (stack.size() > 1) join_last();
  return stack[0];
}

Execution::State Execution::joined(State first, State second) {
  const auto [path, takes_first] = paths_.join(first.path, second.path);
  stores_.join(first.store, takes_first, second.store);
  return {first.store, path};
}

std::optional<Execution::Place> Execution::advance(Frame& frame, LocationId location, State& state) {
  constexpr std::uint64_t steps_between_polls = 256;
  constexpr std::uint64_t most_steps = 100'000'000;
  if (++step_count_ % steps_between_polls == 0) budget_.poll();
  if (step_count_ > most_steps) throw Unsupported("a symbolic execution of over 100 million steps");
  paths_.enter(state.path);
  values_.begin(state.store);
  absl::InlinedVector<Branch, 2> branches;
  for (const Step& step : nest_.steps_from(location)) {
    // The round of a summary fails only where a later round, which is part of a run, does.
    const Id guard = step.fails && summary_depth_ > 0 ? kNo : values_(step.relation->guard());
    if (guard == kNo) continue;
    if (!step.fails) {
      branches.push_back({&step, guard});
      continue;
    }
    const Id happens = dag_.both(reached(state), guard);
    goal_ = dag_.either(goal_, happens);
    failures_.push_back({happens, taken_.size(), goal_});
    record(step, state.path);
  }
  decide_among({branches.data(), branches.size()});
  for (Branch& branch : branches) {
    branch.state = {branches.size() > 1 ? stores_.fork(state.store) : state.store,
                    paths_.decide(state.path, branch.decision)};
    take(branch);
  }
  if (branches.size() == 1 && !branches[0].step->call && !branches[0].step->returns) {
    const Place target = branches[0].step->target;
    state = branches[0].state;
    if (target < frame.end && (frame.waiting.empty() || target < frame.waiting.begin()->first)) return target;
  }
  for (const Branch& branch : branches) hand_on(frame, *branch.step, branch.state);
  return std::nullopt;
}

/// The values of a guard that has been evaluated, and of the conjunctions' arguments in it.
std::vector<Id> Execution::conjuncts_of(Term guard) {
  std::vector<Id> found;
  for (std::vector open{guard}; !open.empty();) {
    const Term next = open.back();
    open.pop_back();
    found.push_back(values_(next));
    if (ctx_.op(next) == Op::And && found.back() != kYes)
      std::ranges::copy(ctx_.arguments(next), std::back_inserter(open));
  }
  return found;
}

/// Two guards that contradict each other decide by themselves. Otherwise a run is free to choose.
void Execution::decide_among(std::span<Branch> branches) {
  if (branches.size() < 2) return;
  if (branches.size() == 2) {
    const std::vector<Id> second = conjuncts_of(branches[1].step->relation->guard());
    for (const Id part : conjuncts_of(branches[0].step->relation->guard())) {
      if (std::ranges::count(second, dag_.negate(part)) == 0) continue;
      branches[0].decision = part;
      branches[1].decision = dag_.negate(part);
      return;
    }
  }
  Id none_yet = kYes;
  for (Branch& branch : branches) {
    const Id takes_it = &branch == &branches.back() ? kYes : dag_.symbol(1);
    branch.decision = dag_.both(none_yet, takes_it);
    none_yet = dag_.both(none_yet, dag_.negate(takes_it));
  }
}

void Execution::assume(State& state, Id formula) {
  paths_.enter(state.path);
  if (paths_.settled(formula) == kYes) return;
  assumed_ = dag_.both(assumed_, dag_.either(dag_.negate(paths_.decided(state.path)), formula));
  state.path = paths_.learn(state.path, formula);
}

void Execution::take(Branch& branch) {
  const std::span<const Update> updates = branch.step->relation->updates();
  if (branch.guard != kYes) assume(branch.state, branch.guard);
  if (!updates.empty() && (branch.guard != kYes || branch.decision != kYes)) {
    paths_.enter(branch.state.path);
    values_.forget();
  }
  absl::InlinedVector<Ref, 4> values;
  for (const Update& update : updates) values.push_back(values_(update.value));
  for (std::size_t i = 0; i < updates.size(); ++i)
    stores_.set(branch.state.store, values_.place_of(updates[i].variable), values[i]);
  if (summary_depth_ == 0) record(*branch.step, branch.state.path);
}

void Execution::record(const Step& step, PathId path) {
  for (const Term local : step.relation->locals()) {
    if (const std::optional<Ref> value = values_.chosen(local)) choices_.push_back({local, *value});
  }
  taken_.push_back({step.edge, paths_.decided(path), static_cast<std::uint32_t>(choices_.size())});
}

void Execution::hand_on(Frame& frame, const Step& step, State state) {
  if (step.returns && step.edge == frame.returns_by && !step.call) {
    frame.returned.push_back(state);
  } else if (step.returns) {
    cut(state, nest_.program().edges[step.edge].source);
  } else if (step.call) {
    call(frame, step, state);
  } else {
    frame.waiting[step.target].push_back(state);
  }
}

void Execution::call(Frame& frame, const Step& step, State state) {
  // Each call takes room on the machine's stack.
  constexpr std::uint32_t deepest = 2000;
  const LocationId entry = nest_.program().edges[step.edge].target;
  const Entered outer = procedures_[entry];
  const Id decided = paths_.decided(state.path);
  if (outer.rounds > 0) {
    const Visit visit{
        entry, outer.rounds, reached(state), decided == outer.decided, dag_.symbolic_size() - outer.size,
        false, false};
    if ((*policy_)(visit) != Action::GoOn || call_depth_ >= deepest) {
      cut(state, entry);
      return;
    }
  }
  procedures_[entry] = outer.rounds > 0 ? Entered{outer.decided, outer.size, outer.rounds + 1}
                                        : Entered{decided, dag_.symbolic_size(), 1};
  Frame inner{step.call.value().leave};
  inner.waiting[nest_.place_of(entry)].push_back(state);
  ++call_depth_;
  drain(inner);
  --call_depth_;
  procedures_[entry] = outer;
  std::ranges::copy(inner.returned, std::back_inserter(frame.waiting[step.target]));
  if (frame.waiting[step.target].empty()) frame.waiting.erase(step.target);
}

void Execution::cut(const State& state, LocationId head) {
  const Id happens = reached(state);
  if (summary_depth_ == 0) departures_.push_back({dag_.negate(happens), head});
  goal_ = dag_.either(goal_, happens);
}

}  // namespace hone::symex
