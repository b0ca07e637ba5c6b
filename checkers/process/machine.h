#pragma once

#include <chrono>
#include <optional>
#include <span>

#include <sys/types.h>

/// What Linux says of cores, threads and memory.
namespace hone::process {

/// The cores in the affinity mask, or fewer if a control group grants less CPU time.
std::size_t available_cores();

bool has_other_threads();

/// The resident size, with each shared page divided among those that share it.
std::size_t proportional_bytes(pid_t process);

/// Has the next part of the heap made of huge pages, where Linux grants them. Most of a short run otherwise
/// goes into page faults, of which Z3 alone takes 4,000 to start.
void prefer_huge_pages();

/// If the machine runs out of memory, the kernel is to kill this process before its parent.
void volunteer_for_oom_killer();

/// Holds this process, its parent and its children to one limit, in which a shared page counts once.
class MemoryGauge {
 public:
  explicit MemoryGauge(std::size_t limit_bytes) : limit_(limit_bytes) {}

  /// The largest of the children, if the sum is past the limit. Cheap enough to call at any rate.
  std::optional<pid_t> culprit(std::span<const pid_t> children);

 private:
  using Clock = std::chrono::steady_clock;

  std::size_t limit_;
  std::size_t counted_again_ = 0;  ///< By how much the resident sizes last overstated the sum.
  Clock::time_point next_glance_;
  Clock::time_point next_count_;
};

}  // namespace hone::process
