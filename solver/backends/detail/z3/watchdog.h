#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <span>
#include <thread>

#include <z3.h>

#include "hone/core/budget.h"

namespace hone::detail::z3 {

/// Runs Z3's checks, while one thread polls the budget and interrupts them. It never uses `Z3_interrupt`,
/// which makes an idle context drop its next assertion.
class Watchdog {
 public:
  Watchdog(Z3_context z3, const Budget& budget);
  ~Watchdog();
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;

  /// Throws `Interrupted` if it sent an interrupt, whatever Z3 answered. The solver is then unfit for use.
  Z3_lbool check(Z3_solver solver, std::span<const Z3_ast> assumptions);

 private:
  void watch();

  Z3_context z3_;
  const Budget& budget_;
  std::mutex mutex_;
  std::condition_variable wake_;
  Z3_solver running_ = nullptr;
  std::optional<Limit> reached_;
  bool busy_ = false;  // Whether a check has begun since the thread last looked.
  bool parked_ = false;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace hone::detail::z3
