#include "hone/checkers/detail/cli/supervisor.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hone/checkers/detail/cli/output.h"

namespace hone::cli {
namespace {

constexpr std::size_t kHeaderSize = 1 + sizeof(std::size_t);

int checked(int result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

[[noreturn]] void become_worker(pid_t parent, int descriptor,
                                const std::function<void(const Channel&)>& work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) Channel::finish();
  // The solvers recurse on deep terms. Linux leaves this much room below the stack of any process.
  constexpr rlim_t roomy_stack = rlim_t{120} << 20;
  if (rlimit stack{}; getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur < roomy_stack) {
    stack.rlim_cur = std::min(roomy_stack, stack.rlim_max);
    setrlimit(RLIMIT_STACK, &stack);
  }
  [&]() noexcept { work(Channel(descriptor)); }();
  Channel::finish();
}

/// Hands on the complete messages at the front of `buffer`.
void deliver(std::string& buffer, const std::function<void(char, std::string)>& receive) {
  std::size_t start = 0;
  while (buffer.size() - start >= kHeaderSize) {
    std::size_t length = 0;
    std::memcpy(&length, &buffer[start + 1], sizeof(length));
    if (buffer.size() - start - kHeaderSize < length) break;
    receive(buffer[start], buffer.substr(start + kHeaderSize, length));
    start += kHeaderSize + length;
  }
  buffer.erase(0, start);
}

/// Relays messages until the worker closes its pipe, or says why it has to be stopped.
std::optional<Limit> watch(pid_t worker, int pipe, int signals, const HardLimits& limits,
                           const std::function<void(char, std::string)>& receive) {
  // The worker keeps the same deadline itself. Left a moment, it reports with its statistics.
  constexpr Seconds grace(0.25);
  constexpr int tick_ms = 10;
  const Budget clock(limits.time ? std::optional(*limits.time + grace) : std::nullopt);
  std::string buffer;
  std::array<char, 1 << 16> chunk{};
  while (!clock.exhausted()) {
    if (limits.memory_bytes && resident_bytes(worker) > *limits.memory_bytes) return Limit::Memory;
    std::array<pollfd, 2> sources{{{pipe, POLLIN, 0}, {signals, POLLIN, 0}}};
    if (poll(sources.data(), sources.size(), limits.memory_bytes ? tick_ms : 5 * tick_ms) <= 0) continue;
    if (sources[1].revents != 0) return Limit::Cancelled;
    const ssize_t count = read(pipe, chunk.data(), chunk.size());
    if (count == 0) return std::nullopt;
    if (count > 0) buffer.append(chunk.data(), static_cast<std::size_t>(count));
    deliver(buffer, receive);
  }
  return Limit::Time;
}

}  // namespace

void Channel::send(char kind, std::string_view payload) const {
  std::string header(kHeaderSize, kind);
  const std::size_t length = payload.size();
  std::memcpy(&header[1], &length, sizeof(length));
  if (!write_all(descriptor_, header) || !write_all(descriptor_, payload)) finish();
}

void Channel::finish() { _exit(0); }

WorkerEnd supervise(const HardLimits& limits, const std::function<void(const Channel&)>& work,
                    const std::function<void(char, std::string)>& receive) {
  // These stay blocked to the end, so that none can cut an output file short.
  sigset_t stops;
  sigemptyset(&stops);
  for (const int stop : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&stops, stop);
  struct sigaction hangup{};
  if (sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler == SIG_IGN)
    sigdelset(&stops, SIGHUP);  // Under nohup.
  pthread_sigmask(SIG_BLOCK, &stops, nullptr);
  const int signals = checked(signalfd(-1, &stops, SFD_CLOEXEC), "cannot watch for signals");
  std::array<int, 2> pipe{};
  checked(pipe2(pipe.data(), O_CLOEXEC), "cannot make a pipe");

  const pid_t parent = getpid();
  const pid_t worker = checked(fork(), "cannot start a worker");
  if (worker == 0) {
    close(pipe[0]);
    become_worker(parent, pipe[1], work);
  }
  close(pipe[1]);
  WorkerEnd end{watch(worker, pipe[0], signals, limits, receive)};
  if (end.stopped_by) kill(worker, SIGKILL);
  int status = 0;
  while (waitpid(worker, &status, 0) < 0 && errno == EINTR) {
  }
  if (!end.stopped_by && WIFSIGNALED(status)) end.signal = WTERMSIG(status);
  close(pipe[0]);
  close(signals);
  return end;
}

}  // namespace hone::cli
