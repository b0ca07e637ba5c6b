#include "hone/checkers/portfolio/executors.h"

namespace hone::detail {

void run_in_process(Budget& budget, Scheduler& scheduler, Tasks& tasks) {
  const auto stop_all = [&](Limit limit) {
    for (std::size_t i = 0; i < scheduler.size(); ++i) {
      if (!scheduler.has_left(i)) tasks.stop(i, describe(limit));
    }
  };
  std::vector<bool> is_prepared(scheduler.size());
  try {
    for (Seconds turn{}; scheduler.advance(turn), !scheduler.is_over();) {
      std::size_t task = 0;
      while (!scheduler.is_running(task)) ++task;
      turn = scheduler.left();
      budget.poll();
      is_prepared[task] = is_prepared[task] || tasks.prepare(task);
      bool has_ended = false;
      if (is_prepared[task]) budget.within(turn, [&] { has_ended = tasks.work(task); });
      if (!has_ended) continue;
      tasks.finish(task);
      scheduler.leave(task);
    }
  } catch (const Interrupted& interrupted) {
    stop_all(interrupted.limit());
  } catch (const std::bad_alloc&) {
    stop_all(Limit::Memory);
  }
}

void take_turns(Budget& budget, std::size_t count, const Pace& pace,
                absl::FunctionRef<bool(std::size_t)> work, const std::function<void(std::size_t)>& prepare) {
  struct Calls final : Tasks {
    bool prepare(std::size_t task) override {
      if (on_prepare) on_prepare(task);
      return true;
    }
    bool work(std::size_t task) override { return on_work(task); }

    std::function<void(std::size_t)> on_prepare;
    std::function<bool(std::size_t)> on_work;
  } calls;
  calls.on_prepare = prepare;
  calls.on_work = work;
  Scheduler scheduler(budget, std::vector<double>(count, 1), pace);
  run_in_process(budget, scheduler, calls);
}

}  // namespace hone::detail
