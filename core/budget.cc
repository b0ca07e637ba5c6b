#include "hone/core/budget.h"

#include <algorithm>
#include <fstream>
#include <string>

#include <unistd.h>

namespace hone {
namespace {

using SteadyClock = std::chrono::steady_clock;

constexpr std::size_t kUnlimited = SIZE_MAX;

SteadyClock::time_point from_now(Seconds time) {
  constexpr Seconds as_good_as_forever(1e9);
  if (time >= as_good_as_forever) return SteadyClock::time_point::max();
  return SteadyClock::now() + std::chrono::duration_cast<SteadyClock::duration>(time);
}

}  // namespace

std::string_view describe(Limit limit) {
  switch (limit) {
    case Limit::Time: return "time limit reached";
    case Limit::Memory: return "memory limit reached";
    case Limit::Cancelled: break;
  }
  return "interrupted";
}

Budget::Budget(std::optional<Seconds> time, std::optional<std::size_t> memory_bytes)
    : deadline_(time ? from_now(*time) : Clock::time_point::max()),
      memory_bytes_(memory_bytes.value_or(kUnlimited)) {}

std::optional<Limit> Budget::exhausted() const {
  if (cancelled_) return Limit::Cancelled;
  const auto now = Clock::now();
  if (now >= deadline_.load()) return Limit::Time;
  if (memory_bytes_ != kUnlimited && now >= next_memory_check_.load()) {
    if (resident_bytes() > memory_bytes_) return Limit::Memory;
    next_memory_check_ = now + std::chrono::milliseconds(10);
  }
  return std::nullopt;
}

std::optional<Seconds> Budget::remaining() const {
  const auto deadline = deadline_.load();
  if (deadline == Clock::time_point::max()) return std::nullopt;
  return std::max<Seconds>(deadline - Clock::now(), Seconds(0));
}

Budget::Narrowed::Narrowed(Budget& budget, std::optional<Seconds> time,
                           std::optional<std::size_t> memory_bytes)
    : budget_(budget), outer_deadline_(budget.deadline_), outer_memory_bytes_(budget.memory_bytes_) {
  budget.deadline_ = std::min(outer_deadline_, from_now(time.value_or(Seconds::max())));
  budget.memory_bytes_ = std::min(outer_memory_bytes_, memory_bytes.value_or(kUnlimited));
}

Budget::Narrowed::~Narrowed() {
  budget_.deadline_ = outer_deadline_;
  budget_.memory_bytes_ = outer_memory_bytes_;
}

std::size_t resident_bytes(int process_id) {
  std::ifstream statm("/proc/" + (process_id == 0 ? "self" : std::to_string(process_id)) + "/statm");
  std::size_t total_pages = 0;
  std::size_t resident_pages = 0;
  statm >> total_pages >> resident_pages;
  return resident_pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace hone
