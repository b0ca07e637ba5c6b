#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <thread>

#include <absl/functional/function_ref.h>
#include <z3.h>

#include "hone/core/budget.h"

namespace hone::detail::z3 {

/// Runs Z3's checks, while one thread polls the budget and interrupts them. For a solver it never uses
/// `Z3_interrupt`, which makes an idle context drop its next assertion.
class Watchdog {
 public:
  Watchdog(Z3_context z3, const Budget& budget);
  ~Watchdog();
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;

  /// Throws `Interrupted` if it sent an interrupt, whatever Z3 answered. The solver is then unfit for use.
  Z3_lbool check(Z3_solver solver, std::span<const Z3_ast> assumptions);
  /// The same for Spacer, but after `Interrupted` the whole context is unfit for use.
  ///
  /// An interrupt makes each of Spacer's own checks fail, and some of them end the process if they do. So it
  /// is stopped from a callback between two steps, and interrupted only if none comes for a while.
  Z3_lbool query(Z3_fixedpoint spacer, Z3_ast goal);

 private:
  Z3_lbool run(std::function<void()> interrupt, absl::FunctionRef<Z3_lbool()> work);
  void watch();

  Z3_context z3_;
  const Budget& budget_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::function<void()> interrupt_;  // Of the check that is running, if any.
  std::optional<Limit> reached_;
  bool busy_ = false;  // Whether a check has begun since the thread last looked.
  bool parked_ = false;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace hone::detail::z3
