#include "hone/checkers/property/detail/isolation.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hone/checkers/process/child.h"

namespace hone::property::detail {
namespace {

void prepare_child(int output) {
  // A group of its own, so that the processes that it starts can be killed with it.
  setpgid(0, 0);
  // What the function under test prints is for the user to see.
  dup2(output, STDOUT_FILENO);
  // Shrinking a crash would otherwise dump hundreds of cores.
  prctl(PR_SET_DUMPABLE, 0);
  // The caller's crash handlers and exit handlers are about the caller's process.
  for (const int fault : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP}) std::signal(fault, SIG_DFL);
  on_exit([](int status, void* /*unused*/) { _exit(status); }, nullptr);
}

/// How it ended, if it has. This leaves it to be reaped.
std::optional<std::string> death_of(pid_t child) {
  siginfo_t info{};
  // It fails if the caller ignores SIGCHLD, or reaps every child.
  if (waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0) return "the process ended";
  if (info.si_pid == 0) return std::nullopt;
  const std::string number = std::to_string(info.si_status);
  if (info.si_code == CLD_EXITED) return "the process exited with status " + number;
  return "the process died of signal " + number + " (" + strsignal(info.si_status) + ")";
}

ChildEnd await_end(process::Child& child, std::chrono::milliseconds time_limit) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  std::optional<std::string> answer;
  const process::Receiver receive = [&](char /*kind*/, std::string_view text) { answer = text; };
  for (bool is_open = true;;) {
    // In this order, an answer that came before the death or the limit is always seen.
    const bool is_late = std::chrono::floor<std::chrono::milliseconds>(Clock::now() - start) >= time_limit;
    const std::optional<std::string> death = death_of(child.id());
    while (is_open && process::is_readable(child.source().fd)) is_open = child.read(receive);
    if (answer) return {ChildEnd::How::Answered, *answer};
    if (death) return {ChildEnd::How::Died, *death};
    if (is_late)
      return {ChildEnd::How::TimedOut, "still running after " + std::to_string(time_limit.count()) + " ms"};
    // Only briefly, since a death does not close a pipe that the child's own children hold.
    if (is_open) {
      process::is_readable(child.source().fd, 10);
    } else {
      usleep(100);
    }
  }
}

}  // namespace

ChildEnd run_in_child(const std::function<std::string()>& work, std::chrono::milliseconds time_limit) {
  // Or the child would print the caller's pending output again.
  std::fflush(nullptr);
  const process::Descriptor output(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
  process::Child child([&](const process::Channel& channel) {
    prepare_child(output.get());
    const std::string answer = work();
    std::fflush(nullptr);
    channel.send('a', answer);
  });
  ChildEnd end = await_end(child, time_limit);
  // Before the child is reaped, while its number cannot belong to another group.
  child.kill();
  kill(-child.id(), SIGKILL);
  return end;
}

}  // namespace hone::property::detail
