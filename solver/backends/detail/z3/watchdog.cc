#include "hone/solver/backends/detail/z3/watchdog.h"

#include <utility>

#include "hone/solver/backends/detail/z3/api.h"

namespace hone::detail::z3 {

Watchdog::Watchdog(Z3_context z3, const Budget& budget)
    : z3_(z3), budget_(budget), thread_([this] { watch(); }) {}

Watchdog::~Watchdog() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

Z3_lbool Watchdog::check(Z3_solver solver, std::span<const Z3_ast> assumptions) {
  std::unique_lock lock(mutex_);
  running_ = solver;
  busy_ = true;
  if (std::exchange(parked_, false)) wake_.notify_one();
  lock.unlock();
  const Z3_lbool answer =
      Z3_solver_check_assumptions(z3_, solver, static_cast<unsigned>(assumptions.size()), assumptions.data());
  lock.lock();
  running_ = nullptr;
  if (const auto limit = std::exchange(reached_, std::nullopt)) throw Interrupted(*limit);
  require_success(z3_);
  return answer;
}

void Watchdog::watch() {
  constexpr std::chrono::milliseconds period(4);
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, period, [this] { return stopping_; })) {
    if (running_ != nullptr) {
      if (!reached_) reached_ = budget_.exhausted();
      // Sent again each period, since Z3 ignores one that comes before its search has begun.
      if (reached_) Z3_solver_interrupt(z3_, running_);
    } else if (!std::exchange(busy_, false)) {
      // Only after a whole quiet period, so that a burst of checks pays for no wake-up.
      parked_ = true;
      wake_.wait(lock, [this] { return !parked_ || stopping_; });
    }
  }
}

}  // namespace hone::detail::z3
