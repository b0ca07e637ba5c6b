#include "hone/checkers/sysml/detail/runner.h"

#include "hone/checkers/sysml/detail/payloads.h"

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
  for (const Machine::Event& event : machine.events) {
    for (Configuration& payload : sample_payloads(inquiry.ctx(), inquiry.problem(), event)) {
      const std::string text = spelled_event(inquiry.problem(), event, payload);
      if (known_signals_.try_emplace(text, Signal{events_.size(), std::move(payload)}).second)
        signals_.emplace_back(text);
    }
    events_.push_back(tape_of(event.step, kTrue, event.payload));
  }
}

const Runner::Signal& Runner::signal_called(const std::string& text) {
  if (const auto known = known_signals_.find(text); known != known_signals_.end()) return known->second;
  for (std::size_t event = 0; event < machine_.events.size(); ++event) {
    if (auto payload = payload_in(inquiry_.problem(), machine_.events[event], text))
      return known_signals_.emplace(text, Signal{event, std::move(*payload)}).first->second;
  }
  throw InputError(inquiry_.report().scope, "there is no event '" + text + "'");
}

IntervalTape Runner::tape_of(const Machine::Step& step, Term extra, std::span<const Input> payload) {
  std::vector<Term> roots{step.fault, extra};
  roots.insert(roots.end(), step.next.begin(), step.next.end());
  return {inquiry_.ctx(), inquiry_.problem(), variables_of(inquiry_.problem(), payload), roots};
}

bool Runner::is_sound(IntervalTape& tape, Term fault, const Configuration& state,
                      const Inquiry::Events& history, std::span<const Input> payload) {
  constexpr int most_explanations = 32;
  tape.run(state);
  if (tape.truth(kFault) == false && tape.truth(kExtra)) return true;
  if (failures_++ < most_explanations)
    inquiry_.error(inquiry_.oracle().explain(fault, state, payload), state, history);
  return false;
}

bool Runner::take(IntervalTape& tape, Configuration& state, const Inquiry::Events& history) {
  constexpr std::int64_t most_bits = 1 << 14;
  Configuration next(state.begin(),
                     state.begin() + static_cast<std::ptrdiff_t>(first_ + machine_.variables.size()));
  for (std::size_t i = 0; i < machine_.variables.size(); ++i) {
    const std::optional<Number> value = tape.number(kFirstValue + i);
    if (!value || value->numerator().bit_length() + value->denominator().bit_length() > most_bits) {
      ++failures_;
      inquiry_.error("an attribute is given an irrational or an enormous value", state, history);
      return false;
    }
    next[first_ + i] = *value;
  }
  const std::size_t first_departure = next.size() - machine_.departures.size();
  for (std::size_t i = 0; i < machine_.departures.size(); ++i) {
    if (next[first_departure + i] != 0) met_.insert(i);
  }
  state = std::move(next);
  return true;
}

Passage Runner::settled(Configuration state, const Inquiry::Events& history) {
  constexpr std::size_t most_rounds = 10'000;
  Passage passage;
  while (passage.states.size() < most_rounds) {
    passage.states.push_back(state);
    if (!is_sound(settle_, machine_.settle.fault, state, history)) return passage;
    passage.has_come_to_rest = settle_.truth(kExtra) == false;
    inquiry_.session().budget.poll();
    if (passage.has_come_to_rest || !take(settle_, state, history)) return passage;
  }
  ++failures_;
  inquiry_.error("the machine does not come to rest within 10000 transitions", state, history);
  return passage;
}

Passage Runner::start(Configuration inputs) {
  inputs.resize(first_ + machine_.variables.size());
  if (!is_sound(start_, machine_.start.fault, inputs, nullptr) || !take(start_, inputs, nullptr)) return {};
  return settled(std::move(inputs), nullptr);
}

Passage Runner::after(Configuration state, const Event& event, const Inquiry::Events& history) {
  if (const Number* time = std::get_if<Number>(&event)) {
    if (*time < 0) throw InputError(inquiry_.report().scope, "time cannot go back");
    if (machine_.pending) state[first_ + *machine_.pending] = *time;
    return settled(std::move(state), history);
  }
  const Signal& signal = signal_called(std::get<std::string>(event));
  const Machine::Event& known = machine_.events[signal.event];
  IntervalTape& tape = events_[signal.event];
  state.insert(state.end(), signal.payload.begin(), signal.payload.end());
  if (!is_sound(tape, known.step.fault, state, history, known.payload) || !take(tape, state, history))
    return {};
  return settled(std::move(state), history);
}

Passage Runner::replay(const Configuration& inputs, std::span<const Event> events) {
  Passage passage = start(inputs);
  for (std::size_t done = 0; done < events.size(); ++done) {
    if (!passage.has_come_to_rest) return {};
    passage = after(std::move(passage.states.back()), events[done], [&] {
      return std::vector(events.begin(), events.begin() + static_cast<std::ptrdiff_t>(done) + 1);
    });
  }
  return passage;
}

std::vector<Event> Runner::alphabet(const Configuration& state) {
  std::vector<Event> events = signals_;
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
