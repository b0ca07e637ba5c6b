#pragma once

#include "hone/checkers/sysml/detail/inquiry.h"

namespace hone::sysml::detail {

/// The states that one event leads through. Each of them is checked.
struct Passage {
  std::vector<Configuration> states;
  bool has_come_to_rest = false;  ///< In the last state. If not, a step has failed.
};

/// Runs a machine on concrete values. A step that cannot be evaluated is an error of the inquiry.
class Runner {
 public:
  Runner(Inquiry& inquiry, const Machine& machine);

  Passage start(Configuration inputs);
  /// Takes the event, and every transition that follows from it. `history` includes the event. Throws
  /// `InputError` if the machine has no such event.
  Passage after(Configuration state, const Event& event, const Inquiry::Events& history);
  /// What the last of the events leads through, or the start if there are none. Empty if an earlier one
  /// fails.
  Passage replay(const Configuration& inputs, std::span<const Event> events);
  /// The signals, with some payloads each, and the steps of actions.
  const std::vector<Event>& signals() const { return signals_; }
  /// Those, the time to the next deadline, and the fixed durations if a timer runs.
  std::vector<Event> alphabet(const Configuration& state);
  /// Whether a step has failed.
  bool has_failed() const { return failures_ > 0; }
  /// Whether a run has come to the machine's departure of this number.
  bool has_met(std::size_t departure) const { return met_.contains(departure); }

 private:
  struct Signal {
    std::size_t event;
    Configuration payload;
  };

  const Signal& signal_called(const std::string& text);
  IntervalTape tape_of(const Machine::Step& step, Term extra, std::span<const Input> payload = {});
  bool is_sound(IntervalTape& tape, Term fault, const Configuration& state, const Inquiry::Events& history,
                std::span<const Input> payload = {});
  bool take(IntervalTape& tape, Configuration& state, const Inquiry::Events& history);
  Passage settled(Configuration state, const Inquiry::Events& history);

  Inquiry& inquiry_;
  const Machine& machine_;
  std::size_t first_;  ///< The place of the machine's first variable.
  IntervalTape start_;
  IntervalTape settle_;
  IntervalTape deadline_;
  std::vector<IntervalTape> events_;
  std::vector<Event> signals_;
  absl::flat_hash_map<std::string, Signal> known_signals_;
  int failures_ = 0;
  std::set<std::size_t> met_;
};

}  // namespace hone::sysml::detail
