#pragma once

#include <chrono>
#include <vector>

#include <absl/container/flat_hash_set.h>
#include <sys/types.h>

/// What /proc says of processes.
namespace hone::cli::suite {

struct ProcessStatus {
  pid_t id = 0;
  pid_t parent = 0;
  pid_t session = 0;
  double cpu = 0;  ///< In seconds, with that of the children that it has waited for.
  std::size_t resident_bytes = 0;
};

/// Finds the descendants of this process, also those that have left their group.
class Descendants {
 public:
  std::vector<ProcessStatus> list();

 private:
  absl::flat_hash_set<pid_t> unrelated_;  ///< So that a busy machine's other processes are read only once.
};

void kill_session(pid_t session);

/// The most memory that some processes have held together, in which a shared page counts once.
class MemoryPeak {
 public:
  void sample(const std::vector<ProcessStatus>& processes);
  void note(std::size_t bytes) { bytes_ = std::max(bytes_, bytes); }
  double megabytes() const { return static_cast<double>(bytes_) / (1 << 20); }

 private:
  std::size_t bytes_ = 0;
  std::chrono::steady_clock::time_point next_count_;
};

}  // namespace hone::cli::suite
