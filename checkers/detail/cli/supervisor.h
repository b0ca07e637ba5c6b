#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "hone/core/budget.h"

namespace hone::cli {

/// A worker's way to send messages to its supervisor. Each arrives whole or not at all.
class Channel {
 public:
  explicit Channel(int descriptor) : descriptor_(descriptor) {}

  void send(char kind, std::string_view payload) const;
  /// Ends the worker at once: freeing a large search would only take time.
  [[noreturn]] static void finish();

 private:
  int descriptor_;
};

struct HardLimits {
  std::optional<Seconds> time;
  std::optional<std::size_t> memory_bytes;
};

struct WorkerEnd {
  std::optional<Limit> stopped_by;  ///< Set if the supervisor killed it.
  int signal = 0;                   ///< Otherwise, the signal that it died of.
};

/// Runs `work` in a forked process, which is killed past a limit, on SIGINT, SIGTERM or SIGHUP, and when
/// this one dies. A solver call may not return for minutes, so nothing softer can keep these promises.
WorkerEnd supervise(const HardLimits& limits, const std::function<void(const Channel&)>& work,
                    const std::function<void(char kind, std::string payload)>& receive);

}  // namespace hone::cli
