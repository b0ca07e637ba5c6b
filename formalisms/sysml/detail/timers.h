#pragma once

#include "hone/formalisms/sysml/detail/chart.h"
#include "hone/formalisms/sysml/detail/store.h"

namespace hone::sysml::detail {

/// For each `after` and `at`, the time that is left. A timer is armed while its source state is active.
class Timers {
 public:
  Timers(Algebra& algebra, const Chart& chart, Store& store);

  void arm(const Chart::State& source);
  void disarm(const Chart::State& source);
  void disarm(const Chart::Transition& transition);
  Term is_due(const Chart::Transition& transition);

  /// For a machine in which no transition is enabled: drops a due timer, whose guard must be false, or lets
  /// pending time pass up to the next deadline. Returns when it does either.
  Term tick();
  /// Fills in what the machine, whose variables are set, says of time.
  void describe(Machine& machine);

 private:
  struct Timer {
    const Chart::Transition* transition;
    Store::Cell is_armed;
    Store::Cell remaining;
  };

  Term zero() const { return algebra_.ctx().real(0); }
  Term least_remaining(Term limit);
  void let_time_pass();

  Algebra& algebra_;
  Store& store_;
  std::vector<Timer> timers_;
  std::optional<Store::Cell> clock_;
  Store::Cell pending_ = 0;
  std::vector<Number> durations_;
};

}  // namespace hone::sysml::detail
