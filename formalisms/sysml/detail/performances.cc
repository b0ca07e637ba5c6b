#include "hone/formalisms/sysml/detail/performances.h"

#include <algorithm>

namespace hone::sysml::detail {
namespace {

constexpr int kDeepestAction = 64;
constexpr std::size_t kMostSteps = 10'000;

std::string action_name(const Instance& action) {
  const Element& usage = *action.shape->lineage[0];
  return name_of(usage).empty() ? "action@" + std::to_string(usage.span.position().line)
                                : std::string(name_of(usage));
}

}  // namespace

Performances::Performances(Elaborator& elaborator, Store& store, std::span<const Behaviours::Action> actions)
    : algebra_(elaborator.algebra()), store_(store) {
  for (const auto& [action, repeats] : actions) {
    const bool is_named = !action->path.empty() && !name_of(*action->shape->lineage[0]).empty();
    Thread& thread = threads_.emplace_back(Thread{is_named ? path_text(action->path) : action_name(*action),
                                                  action, store.declare("step", Sort::integer())});
    thread.first = add_action(thread, *action, repeats ? 0 : -1);
  }
}

Performances::Position Performances::Thread::add(Step step) {
  if (steps.size() == kMostSteps) throw Gap(step.element->span, "an action has more than 10000 steps");
  steps.push_back(std::move(step));
  return std::ssize(steps);
}

Performances::Position Performances::add_action(Thread& thread, Instance& action, Position next) {
  const Element* usage = action.shape->lineage[0];
  const StepOrder order = store_.steps_in_order(action);
  const Position last = next = thread.add({Step::Kind::End, usage, &action, next});
  std::vector<Stretch> stretches(order.steps.size());
  for (std::size_t i = order.steps.size(); i-- > 0;) {
    stretches[i].first = std::ssize(thread.steps);
    next = add_step(thread, *order.steps[i], action, next);
    stretches[i].second = std::ssize(thread.steps);
  }
  thread.extents.emplace_back(&action, last, std::ssize(thread.steps));
  const Position begin = thread.add({Step::Kind::Begin, usage, &action, next});
  for (const auto& [first, second] : order.unordered)
    thread.unordered.push_back(
        {begin, stretches[first], stretches[second], order.gap_of(first, second).what()});
  return begin;
}

/// `while c { ... } until d;`, where either condition may be missing.
Performances::Position Performances::add_loop(Thread& thread, const Element& loop, Instance& holder,
                                              Position next) {
  const Position head = thread.add(
      {Step::Kind::Test, &loop, &holder, 0, next, loop.says("while") ? loop.operands[0] : nullptr});
  const Position tail = loop.says("until")
                            ? thread.add({Step::Kind::Test, &loop, &holder, next, head, loop.operands.back()})
                            : head;
  const Position body = add_step(thread, *loop.branches[0], holder, tail);
  thread.steps[static_cast<std::size_t>(head - 1)].next = body;
  return head;
}

Performances::Position Performances::add_step(Thread& thread, const Element& step, Instance& holder,
                                              Position next) {
  using enum Element::Keyword;
  try {
    const Descent descent(depth_, kDeepestAction, step.span);
    const auto branch = [&](std::size_t i) {
      return i < step.branches.size() ? add_step(thread, *step.branches[i], holder, next) : next;
    };
    if (step.keyword == Send) return next;
    if (step.keyword == Action) return add_action(thread, store_.performance_of(step, holder), next);
    if (step.keyword == Loop && !step.says("for")) return add_loop(thread, step, holder, next);
    if (step.keyword == If)
      return thread.add({Step::Kind::Test, &step, &holder, branch(0), branch(1), step.operands[0]});
    return thread.add({Step::Kind::Run, &step, &holder, next});
  } catch (const Gap& gap) {
    return thread.add(
        {.kind = Step::Kind::Fail, .element = &step, .holder = &holder, .next = next, .gap = gap});
  }
}

void Performances::learn_assignments() {
  for (const Thread& thread : threads_) {
    for (const Step& step : thread.steps) {
      if (step.kind == Step::Kind::Begin) store_.restart(*step.holder);
      if (step.kind == Step::Kind::Run) store_.run(*step.element, *step.holder);
    }
  }
}

void Performances::take(const Thread& thread, const Step& step) {
  Term next = algebra_.constant(step.next);
  if (step.gap) store_.fail(*step.gap);
  if (step.kind == Step::Kind::Begin) store_.restart(*step.holder);
  if (step.kind == Step::Kind::Run) store_.run(*step.element, *step.holder);
  if (step.condition != nullptr) {
    const Term holds =
        store_.evaluate(Datum::Kind::Boolean, *step.condition, {step.holder, step.element->owner});
    next = algebra_.ite(holds, next, algebra_.constant(step.otherwise));
  }
  store_.set(thread.position, next);
}

std::string Performances::event_name(const Thread& thread, const Step& step) {
  if (step.kind == Step::Kind::Begin || step.kind == Step::Kind::End) {
    const std::string verb = step.kind == Step::Kind::Begin ? "perform " : "finish ";
    return step.holder == thread.action ? verb + thread.name
                                        : thread.name + ": " + verb + action_name(*step.holder);
  }
  if (step.kind == Step::Kind::Test)
    return thread.name + ": " +
           (step.condition == nullptr ? "loop" : "test " + text_of(step.condition->span));
  if (step.element->keyword != Element::Keyword::Assign)
    return thread.name + ": step@" + std::to_string(step.element->span.position().line);
  return thread.name + ": assign " + text_of(step.element->operands[0]->span) +
         " := " + text_of(step.element->operands[1]->span);
}

/// The thread's events begin at `first_event`, with its highest position.
void Performances::add_races(const Thread& thread, std::size_t first_event, Machine& machine) {
  if (thread.unordered.empty()) return;
  const Term position = store_.variable(thread.position);
  const std::size_t end = first_event + thread.steps.size();
  const auto leeway_at = [&](Position at) -> Leeway& {
    return machine.events[end - static_cast<std::size_t>(at)].step.leeway;
  };
  const auto footprint_of = [&](const Stretch& stretch) {
    Footprint all;
    for (Position at = stretch.first + 1; at <= stretch.second; ++at) all.cover(leeway_at(at).touched);
    all.writes.erase(position);
    return all;
  };
  Footprint bystanders;
  bystanders.cover(machine.settle.leeway.touched);
  for (std::size_t i = 0; i < machine.events.size(); ++i) {
    if (i < first_event || i >= end) bystanders.cover(machine.events[i].step.leeway.touched);
  }
  for (const auto& [begin, first, second, gap] : thread.unordered) {
    Leeway& leeway = leeway_at(begin);
    const auto begins = leeway.touched.writes.find(position);
    if (begins != leeway.touched.writes.end())
      leeway.races.push_back({{begins->second, gap}, footprint_of(first), footprint_of(second), bystanders});
  }
}

void Performances::add_events(Machine& machine) {
  std::size_t first_event = machine.events.size();
  std::map<std::string, int> uses;
  for (const Machine::Event& event : machine.events) uses[event.name] = 1;
  for (const Thread& thread : threads_) {
    for (Position at = std::ssize(thread.steps); at > 0; --at) {
      const Step& step = thread.steps[static_cast<std::size_t>(at - 1)];
      store_.reset();
      const Term is_next = algebra_.is(store_.get(thread.position), at == thread.first ? 0 : at);
      store_.when(algebra_.all({thread.action->active, is_next}), [&] { take(thread, step); });
      std::string name = event_name(thread, step);
      if (const int count = ++uses[name]; count > 1) name += " #" + std::to_string(count);
      machine.events.push_back({std::move(name), store_.step()});
    }
  }
  for (const Thread& thread : threads_) {
    add_races(thread, first_event, machine);
    first_event += thread.steps.size();
  }
}

void Performances::add_activity(Activity& activity) const {
  for (const Thread& thread : threads_) {
    const Term position = store_.variable(thread.position);
    for (const auto& [action, least, most] : thread.extents)
      activity[action] = algebra_.all({algebra_.make(Op::Le, {algebra_.constant(least), position}),
                                       algebra_.make(Op::Le, {position, algebra_.constant(most)})});
  }
}

}  // namespace hone::sysml::detail
