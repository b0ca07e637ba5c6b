#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

namespace hone::property::detail {

struct ChildEnd {
  enum class How : std::uint8_t { Answered, Died, TimedOut };
  How how;
  std::string text;  ///< The answer, or else what happened.
};

/// Runs `work` in a forked process. By the return, that has been waited for, and its process group killed.
ChildEnd run_in_child(const std::function<std::string()>& work, std::chrono::milliseconds time_limit);

}  // namespace hone::property::detail
