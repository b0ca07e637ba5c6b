#include "hone/checkers/process/spawn.h"

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace hone::process {
namespace {

[[noreturn]] void run_as_child(pid_t parent, Grouping grouping, const std::function<void()>& body) noexcept {
  if (grouping == Grouping::OwnSession) {
    setsid();
  } else {
    if (grouping == Grouping::OwnGroup) setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // The parent may have died before that took effect.
    if (getppid() != parent) _exit(EXIT_FAILURE);
  }
  body();
  _exit(EXIT_SUCCESS);
}

}  // namespace

pid_t spawn(Grouping grouping, const std::function<void()>& body) {
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  if (child == 0) run_as_child(parent, grouping, body);
  return child;
}

std::optional<int> wait_for(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) return std::nullopt;
  }
  return status;
}

}  // namespace hone::process
