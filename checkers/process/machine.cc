#include "hone/checkers/process/machine.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

#include <absl/strings/str_split.h>
#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include "hone/core/budget.h"

namespace hone::process {
namespace {

namespace fs = std::filesystem;

/// The number after `key` in a file of /proc.
std::optional<std::size_t> number_after(const std::string& key, const std::string& path) {
  std::ifstream file(path);
  for (std::string word; file >> word;) {
    if (std::size_t number = 0; word == key && file >> number) return number;
  }
  return std::nullopt;
}

/// In cores. Where there is no quota, version 2 of control groups says `max` and version 1 says -1.
double cpu_quota(const fs::path& group) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? quota / period : HUGE_VAL;
}

/// A group is bound by the quotas of those above it too.
double least_cpu_quota() {
  double least = HUGE_VAL;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::vector<std::string> parts = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (parts.size() != 3) continue;
    // Version 2 names no controllers.
    if (!parts[1].empty() && ("," + parts[1] + ",").find(",cpu,") == std::string::npos) continue;
    fs::path group = fs::path("/sys/fs/cgroup") / parts[1];
    least = std::min(least, cpu_quota(group));
    for (const fs::path& name : fs::path(parts[2]).relative_path())
      least = std::min(least, cpu_quota(group /= name));
  }
  return least;
}

}  // namespace

std::size_t proportional_bytes(pid_t process) {
  const auto kilobytes = number_after("Pss:", "/proc/" + std::to_string(process) + "/smaps_rollup");
  return kilobytes ? *kilobytes * 1024 : resident_bytes(process);
}

std::size_t available_cores() {
  cpu_set_t mask;
  const double cores = sched_getaffinity(0, sizeof(mask), &mask) == 0
                           ? static_cast<double>(CPU_COUNT(&mask))
                           : static_cast<double>(std::thread::hardware_concurrency());
  return static_cast<std::size_t>(std::max(1.0, std::min(cores, std::ceil(least_cpu_quota()))));
}

bool has_other_threads() { return number_after("Threads:", "/proc/self/status").value_or(1) > 1; }

void prefer_huge_pages() {
  constexpr int heap = 64 << 20;
  // Large blocks are to come from the heap too, and freeing one is not to give the advised part back.
  mallopt(M_MMAP_THRESHOLD, heap / 2);
  mallopt(M_TRIM_THRESHOLD, 2 * heap);
  mallopt(M_TOP_PAD, heap);
  constexpr std::size_t huge_page = 2 << 20;
  void* const start = std::aligned_alloc(huge_page, huge_page);
  madvise(start, heap, MADV_HUGEPAGE);
  std::free(start);
}

void volunteer_for_oom_killer() { std::ofstream("/proc/self/oom_score_adj") << 1000; }

// Resident sizes cost nothing to read, but count a shared page many times. The true count walks the page
// tables, so it is made only when they suggest an excess, or now and then while they could hide one.
std::optional<pid_t> MemoryGauge::culprit(std::span<const pid_t> children) {
  constexpr std::chrono::milliseconds between_glances(5);
  constexpr int rest_per_count = 30;
  const auto now = Clock::now();
  if (children.empty() || now < next_glance_) return std::nullopt;
  next_glance_ = now + between_glances;

  std::size_t resident = resident_bytes(getppid()) + resident_bytes();
  for (const pid_t child : children) resident += resident_bytes(child);
  if (resident <= limit_ || (resident <= limit_ + counted_again_ && now < next_count_)) return std::nullopt;

  std::size_t sum = proportional_bytes(getppid()) + proportional_bytes(getpid());
  std::pair<std::size_t, pid_t> largest;
  for (const pid_t child : children) {
    const std::size_t bytes = proportional_bytes(child);
    sum += bytes;
    largest = std::max(largest, {bytes, child});
  }
  counted_again_ = resident - std::min(resident, sum);
  next_count_ = now + rest_per_count * (Clock::now() - now);
  return sum > limit_ ? std::optional(largest.second) : std::nullopt;
}

}  // namespace hone::process
