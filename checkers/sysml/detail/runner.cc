#include "hone/checkers/sysml/detail/runner.h"

namespace hone::sysml::detail {
namespace {

// The roots of a step's tape.
constexpr std::size_t kFault = 0;
constexpr std::size_t kExtra = 1;
constexpr std::size_t kFirstValue = 2;

}  // namespace

Runner::Runner(Inquiry& inquiry, const Machine& machine)
    : inquiry_(inquiry),
      machine_(machine),
      first_(inquiry.problem().inputs.size()),
      start_(tape_of(machine.start, kTrue)),
      settle_(tape_of(machine.settle, machine.unsettled)),
      deadline_(tape_of({}, machine.next_deadline)) {
  for (const Machine::Event& event : machine.events) events_.push_back(tape_of(event.step, kTrue));
}

IntervalTape Runner::tape_of(const Machine::Step& step, Term extra) {
  std::vector<Term> roots{step.fault, extra};
  roots.insert(roots.end(), step.next.begin(), step.next.end());
  return {inquiry_.ctx(), inquiry_.problem(), variables_of(inquiry_.problem()), roots};
}

bool Runner::is_sound(IntervalTape& tape, Term fault, const Configuration& state,
                      const Inquiry::Events& history) {
  constexpr int most_explanations = 32;
  tape.run(state);
  if (tape.truth(kFault) == false && tape.truth(kExtra)) return true;
  if (failures_++ < most_explanations)
    inquiry_.error(inquiry_.oracle().explain(fault, state), state, history);
  return false;
}

bool Runner::take(IntervalTape& tape, Configuration& state, const Inquiry::Events& history) {
  constexpr std::int64_t most_bits = 1 << 14;
  Configuration next = state;
  for (std::size_t i = 0; i < machine_.variables.size(); ++i) {
    const std::optional<Number> value = tape.number(kFirstValue + i);
    if (!value || value->numerator().bit_length() + value->denominator().bit_length() > most_bits) {
      ++failures_;
      inquiry_.error("an attribute is given an irrational or an enormous value", state, history);
      return false;
    }
    next[first_ + i] = *value;
  }
  state = std::move(next);
  return true;
}

std::optional<Configuration> Runner::settled(Configuration state, const Inquiry::Events& history) {
  constexpr int most_rounds = 10'000;
  for (int round = 0; round < most_rounds; ++round) {
    if (!is_sound(settle_, machine_.settle.fault, state, history)) return std::nullopt;
    if (settle_.truth(kExtra) == false) return state;
    inquiry_.session().budget.poll();
    if (!take(settle_, state, history)) return std::nullopt;
  }
  ++failures_;
  inquiry_.error("the machine does not come to rest within 10000 transitions", state, history);
  return std::nullopt;
}

std::optional<Configuration> Runner::start(Configuration inputs) {
  inputs.resize(first_ + machine_.variables.size());
  if (!is_sound(start_, machine_.start.fault, inputs, nullptr) || !take(start_, inputs, nullptr))
    return std::nullopt;
  return settled(std::move(inputs), nullptr);
}

std::optional<Configuration> Runner::after(Configuration state, const Event& event,
                                           const Inquiry::Events& history) {
  if (const Number* time = std::get_if<Number>(&event)) {
    state[first_ + machine_.pending.value_or(0)] = *time;
    return settled(std::move(state), history);
  }
  const auto known = std::ranges::find(machine_.events, std::get<std::string>(event), &Machine::Event::name);
  IntervalTape& tape = events_.at(static_cast<std::size_t>(known - machine_.events.begin()));
  if (!is_sound(tape, known->step.fault, state, history) || !take(tape, state, history)) return std::nullopt;
  return settled(std::move(state), history);
}

std::vector<Event> Runner::alphabet(const Configuration& state) {
  std::vector<Event> events;
  events.reserve(machine_.events.size());
  for (const Machine::Event& event : machine_.events) events.emplace_back(event.name);
  if (!machine_.pending) return events;
  deadline_.run(state);
  const Number deadline = deadline_.number(kExtra).value_or(0);
  if (deadline == 0) return events;
  events.emplace_back(deadline);
  for (const Number& duration : machine_.durations) {
    if (duration != deadline) events.emplace_back(duration);
  }
  return events;
}

}  // namespace hone::sysml::detail
