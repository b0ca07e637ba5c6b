#pragma once

#include <cstdint>

#include "hone/core/budget.h"

namespace hone::covering::detail {

/// The clock of all searches. Each charges for what it does, in steps of about one memory access, so that
/// where it stops does not depend on the machine.
class Work {
 public:
  explicit Work(Budget& budget) : budget_(budget) {}

  void spend(std::int64_t steps) {
    spent_ += steps;
    if (spent_ < next_poll_) return;
    next_poll_ = spent_ + kStepsBetweenPolls;
    budget_.poll();
  }
  std::int64_t spent() const { return spent_; }
  Budget& budget() const { return budget_; }

 private:
  static constexpr std::int64_t kStepsBetweenPolls = 100'000;

  Budget& budget_;
  std::int64_t spent_ = 0;
  std::int64_t next_poll_ = 0;
};

}  // namespace hone::covering::detail
