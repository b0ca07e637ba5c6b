#pragma once

#include <cstdint>
#include <ctime>
#include <map>
#include <string>

namespace hone {

/// Named counts and times, grouped by a prefix: `solver.z3.calls`, `refinement.seconds`.
/// References into the maps stay valid, so hot code looks a name up once.
struct Statistics {
  std::map<std::string, std::uint64_t> counts;
  std::map<std::string, double> seconds;

  void add(const Statistics& other) {
    for (const auto& [name, count] : other.counts) counts[name] += count;
    for (const auto& [name, time] : other.seconds) seconds[name] += time;
  }
};

/// Adds to a total the time for which this thread runs while it lives, so a worker's waits do not count.
class Stopwatch {
 public:
  /// With `CLOCK_MONOTONIC` it adds its whole lifetime, as is right for work on other threads.
  explicit Stopwatch(double& total_seconds, clockid_t clock = CLOCK_THREAD_CPUTIME_ID)
      : total_(total_seconds), clock_(clock) {}
  ~Stopwatch() { total_ += now() - start_; }
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;

 private:
  double now() const {
    timespec time{};
    clock_gettime(clock_, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
  }

  double& total_;
  clockid_t clock_;
  double start_ = now();
};

}  // namespace hone
