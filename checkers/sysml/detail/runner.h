#pragma once

#include "hone/checkers/sysml/detail/inquiry.h"

namespace hone::sysml::detail {

/// Runs a machine on concrete values. A step that cannot be evaluated is an error of the inquiry, and gives
/// nothing.
class Runner {
 public:
  Runner(Inquiry& inquiry, const Machine& machine);

  std::optional<Configuration> start(Configuration inputs);
  /// Takes the event, and every transition that follows from it. `history` includes the event.
  std::optional<Configuration> after(Configuration state, const Event& event, const Inquiry::Events& history);
  /// The signals, the time to the next deadline, and the fixed durations if a timer runs.
  std::vector<Event> alphabet(const Configuration& state);
  /// Whether a step has failed.
  bool has_failed() const { return failures_ > 0; }

 private:
  IntervalTape tape_of(const Machine::Step& step, Term extra);
  bool is_sound(IntervalTape& tape, Term fault, const Configuration& state, const Inquiry::Events& history);
  bool take(IntervalTape& tape, Configuration& state, const Inquiry::Events& history);
  std::optional<Configuration> settled(Configuration state, const Inquiry::Events& history);

  Inquiry& inquiry_;
  const Machine& machine_;
  std::size_t first_;  ///< The place of the machine's first variable.
  IntervalTape start_;
  IntervalTape settle_;
  IntervalTape deadline_;
  std::vector<IntervalTape> events_;
  int failures_ = 0;
};

}  // namespace hone::sysml::detail
