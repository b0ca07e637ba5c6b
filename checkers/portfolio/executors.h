#pragma once

#include <absl/functional/function_ref.h>

#include "hone/checkers/portfolio/scheduler.h"
#include "hone/checkers/process/child.h"
#include "hone/solver/solver.h"

/// The two ways to carry out a scheduler's turns. Both return once each task has left, or has been stopped at
/// the limits of the budget.
namespace hone::detail {

class Tasks {
 public:
  virtual ~Tasks() = default;

  /// Runs in this process before a task's first turn, and is no part of it. If it returns false, it is called
  /// again at the next turn.
  virtual bool prepare(std::size_t /*task*/) { return true; }
  /// Returns whether the task has come to its end. It may throw `Interrupted`, and is then called again.
  virtual bool work(std::size_t task) = 0;
  /// Follows the work, and is not interrupted for another task's turn.
  virtual void finish(std::size_t /*task*/) {}
  /// The task cannot go on. It is called where the task ran if that is still possible, and else here.
  virtual void stop(std::size_t /*task*/, std::string_view /*why*/) {}
};

/// Tasks that can run in other processes. What they find has to come back in messages.
class ForkableTasks : public Tasks {
 public:
  /// In the new process, before its work. The kinds of its messages must not be letters.
  virtual void enter(const process::Channel& to_parent) = 0;
  virtual void receive(std::size_t task, char kind, std::string_view payload) = 0;
  /// Its process has crashed, has been killed or could not start. The task is stopped next.
  virtual void lose(std::size_t task, const std::string& how, bool has_crashed) = 0;
};

/// A solver call that is interrupted starts over, so the turns must grow without end.
inline constexpr Pace kInProcessPace{.first = Seconds(0.05), .growth = 2, .spares_the_last = true};
void run_in_process(Budget& budget, Scheduler& scheduler, Tasks& tasks);

/// A process is stopped and continued at no cost.
inline constexpr Pace kForkedPace{
    .first = Seconds(0.03), .growth = 1.5, .longest = Seconds(0.15), .longest_weighted = Seconds(0.5)};
/// This process must have no other thread. By the return, each child is reaped. Bad input that a child meets
/// is thrown here.
void run_forked(Session& session, Scheduler& scheduler, ForkableTasks& tasks,
                std::optional<std::size_t> memory_bytes);

/// Runs tasks of equal weight in this process, as `Tasks::work` and `Tasks::prepare`.
void take_turns(Budget& budget, std::size_t count, const Pace& pace,
                absl::FunctionRef<bool(std::size_t)> work,
                const std::function<void(std::size_t)>& prepare = nullptr);

}  // namespace hone::detail
