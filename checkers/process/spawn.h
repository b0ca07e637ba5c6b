#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include <sys/types.h>

/// The one place where hone forks.
namespace hone::process {

enum class Grouping : std::uint8_t {
  Shared,      ///< It stays in our process group, and dies with us.
  OwnGroup,    ///< It dies with us. What it starts can be killed with it, as its process group.
  OwnSession,  ///< Neither our death nor a signal to our group reaches it, so that it can clean up.
};

/// Runs `body` in a forked process, which then exits with 0, without exit handlers. An exception there aborts
/// it. Throws `std::system_error`.
pid_t spawn(Grouping grouping, const std::function<void()>& body);

/// Reaps a child, and gives its status as from `wait`. Nothing if it has been reaped already, as happens if
/// SIGCHLD is ignored.
std::optional<int> wait_for(pid_t child);

}  // namespace hone::process
