#include "hone/checkers/process/supervisor.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hone/checkers/process/signals.h"

namespace hone::process {
namespace {

/// The solvers recurse on deep terms. Linux leaves this much room below the stack of any process.
void widen_stack() {
  constexpr rlim_t roomy_stack = rlim_t{120} << 20;
  if (rlimit stack{}; getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur < roomy_stack) {
    stack.rlim_cur = std::min(roomy_stack, stack.rlim_max);
    setrlimit(RLIMIT_STACK, &stack);
  }
}

bool has_children() {
  siginfo_t ignored{};
  return waitid(P_ALL, 0, &ignored, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/// Relays messages until the worker closes its pipe, or says why it has to be stopped.
std::optional<Limit> watch(Child& worker, int signals, const HardLimits& limits, const Receiver& receive) {
  // The worker keeps the same deadline itself. Left a moment, it reports with its statistics.
  constexpr Seconds grace(0.25);
  constexpr int tick_ms = 10;
  const Budget clock(limits.time ? std::optional(*limits.time + grace) : std::nullopt);
  while (!clock.exhausted()) {
    if (limits.memory_bytes && resident_bytes(worker.id()) > *limits.memory_bytes) return Limit::Memory;
    std::array<pollfd, 2> sources{{worker.source(), {signals, POLLIN, 0}}};
    if (poll(sources.data(), sources.size(), limits.memory_bytes ? tick_ms : 5 * tick_ms) <= 0) continue;
    if (sources[1].revents != 0) return Limit::Cancelled;
    if (!worker.read(receive)) return std::nullopt;
  }
  return Limit::Time;
}

}  // namespace

WorkerEnd supervise(const HardLimits& limits, const std::function<void(const Channel&)>& work,
                    const Receiver& receive) {
  const int signals = open_stop_signals();
  // Only the CPU time of a process that is waited for reaches whoever measures ours. So adopt the children
  // of a killed worker, and do not inherit the habit of ignoring children.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
  // A shell can leave us children of its own, as for `>(gzip)`, which may be waiting for us in turn.
  const int patience = has_children() ? WNOHANG : 0;

  Child worker([&](const Channel& channel) {
    widen_stack();
    work(channel);
  });
  const std::optional<Limit> stopped_by = watch(worker, signals, limits, receive);
  if (stopped_by) worker.kill();
  const Ending ending = worker.wait(receive);
  while (waitpid(-1, nullptr, patience) > 0) {
  }
  close(signals);
  return {stopped_by, ending};
}

}  // namespace hone::process
