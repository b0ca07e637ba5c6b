#pragma once

#include <functional>
#include <optional>

#include "hone/checkers/process/child.h"
#include "hone/core/budget.h"

namespace hone::process {

struct HardLimits {
  std::optional<Seconds> time;
  std::optional<std::size_t> memory_bytes;
};

struct WorkerEnd {
  std::optional<Limit> stopped_by;  ///< Set if the supervisor killed it.
  Ending ending;
};

/// Runs `work` in a forked process, which is killed past a limit, on SIGINT, SIGTERM or SIGHUP, and when
/// this one dies. A solver call may not return for minutes, so nothing softer can keep these promises.
/// Whatever the worker has forked is reaped too.
WorkerEnd supervise(const HardLimits& limits, const std::function<void(const Channel&)>& work,
                    const Receiver& receive);

}  // namespace hone::process
