#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>

namespace hone {

/// Named counts and times, grouped by a prefix: `solver.z3.calls`, `refinement.seconds`.
/// References into the maps stay valid, so hot code looks a name up once.
struct Statistics {
  std::map<std::string, std::uint64_t> counts;
  std::map<std::string, double> seconds;
};

/// Adds its own lifetime to a total.
class Stopwatch {
 public:
  explicit Stopwatch(double& total_seconds) : total_(total_seconds) {}
  ~Stopwatch() { total_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;

 private:
  double& total_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace hone
