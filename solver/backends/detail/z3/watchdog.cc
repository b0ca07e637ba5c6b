#include "hone/solver/backends/detail/z3/watchdog.h"

#include <utility>

#include <absl/cleanup/cleanup.h>

#include "hone/solver/backends/detail/z3/api.h"

namespace hone::detail::z3 {
namespace {

constexpr std::chrono::milliseconds kPeriod(4);
/// How long Spacer may take to stop by itself.
constexpr std::chrono::milliseconds kPatience(300);

}  // namespace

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
  const auto count = static_cast<unsigned>(assumptions.size());
  return run([this, solver] { Z3_solver_interrupt(z3_, solver); },
             [&] { return Z3_solver_check_assumptions(z3_, solver, count, assumptions.data()); });
}

Z3_lbool Watchdog::query(Z3_fixedpoint spacer, Z3_ast goal) {
  // Z3 is C++ throughout and catches only its own exceptions, so ours unwinds it.
  constexpr auto poll = [](void* self) { static_cast<Watchdog*>(self)->budget_.poll(); };
  Z3_fixedpoint_add_callback(z3_, spacer, this, nullptr, poll, poll);
  require_success(z3_);
  return run(
      [this, periods_left = kPatience / kPeriod]() mutable {
        if (--periods_left < 0) Z3_interrupt(z3_);
      },
      [&] { return Z3_fixedpoint_query(z3_, spacer, goal); });
}

Z3_lbool Watchdog::run(std::function<void()> interrupt, absl::FunctionRef<Z3_lbool()> work) {
  std::unique_lock lock(mutex_);
  interrupt_ = std::move(interrupt);
  reached_.reset();
  busy_ = true;
  if (std::exchange(parked_, false)) wake_.notify_one();
  lock.unlock();
  Z3_lbool answer = Z3_L_UNDEF;
  {
    const absl::Cleanup idle = [&] {
      lock.lock();
      interrupt_ = nullptr;
    };
    answer = work();
  }
  if (reached_) throw Interrupted(*reached_);
  require_success(z3_);
  return answer;
}

void Watchdog::watch() {
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, kPeriod, [this] { return stopping_; })) {
    if (interrupt_) {
      if (!reached_) reached_ = budget_.exhausted();
      // Sent again each period, since Z3 ignores one that comes before its search has begun.
      if (reached_) interrupt_();
    } else if (!std::exchange(busy_, false)) {
      // Only after a whole quiet period, so that a burst of checks pays for no wake-up.
      parked_ = true;
      wake_.wait(lock, [this] { return !parked_ || stopping_; });
    }
  }
}

}  // namespace hone::detail::z3
