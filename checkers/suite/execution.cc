#include "hone/checkers/suite/execution.h"

#include <array>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <system_error>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hone/checkers/process/spawn.h"

namespace hone::cli::suite {
namespace {

using Clock = std::chrono::steady_clock;

/// hone keeps the time limit itself, and is left this long to say so.
constexpr double kGrace = 1.5;

/// A pipe from the run, of which both ends are kept.
class Capture {
 public:
  Capture() {
    process::Pipe pipe = process::make_pipe();
    reader_ = std::move(pipe.reader);
    writer = std::move(pipe.writer);
    fcntl(reader_.get(), F_SETFL, O_NONBLOCK);
  }

  pollfd source() const { return {reader_.get(), POLLIN, 0}; }

  bool read_some() {
    std::array<char, 1 << 16> chunk;
    const ssize_t count = reader_.is_open() ? read(reader_.get(), chunk.data(), chunk.size()) : 0;
    if (count == 0) reader_ = process::Descriptor();
    if (count <= 0) return false;
    text_.append(chunk.data(), static_cast<std::size_t>(count));
    if (text_.size() > 4 * kEachEnd) cut();
    return true;
  }

  std::string finish() {
    while (read_some()) {
    }
    if (text_.size() > 2 * kEachEnd) cut();
    return std::move(text_);
  }

  process::Descriptor writer;

 private:
  static constexpr std::size_t kEachEnd = std::size_t{1} << 19;

  void cut() {
    text_.replace(kEachEnd, text_.size() - 2 * kEachEnd, "[...]\n[output is left out here]\n[...]");
  }

  process::Descriptor reader_;
  std::string text_;
};

[[noreturn]] void become_run(const Request& request, int out, int err, int inputs) {
  // For a process that outlives all who watch it.
  const auto most_cpu = static_cast<rlim_t>(std::ceil(request.record.limits.cpu + 2 * kGrace));
  const rlimit cpu{most_cpu, most_cpu};
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CPU, &cpu);
  setrlimit(RLIMIT_CORE, &no_core);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(out, STDOUT_FILENO);
  dup2(err, STDERR_FILENO);
  if (request.is_hone()) {
    constexpr int number = kLinksDescriptor + 1;
    fcntl(dup2(inputs, number), F_SETFD, 0);
    setenv(kInputListVariable, std::to_string(number).c_str(), 1);
  }
  if (!request.links_folder.empty()) dup2(open(request.links_folder.c_str(), O_RDONLY), kLinksDescriptor);
  if (chdir(request.folder.c_str()) != 0)
    process::write_all(STDERR_FILENO, "cannot enter " + request.folder + "\n");
  process::become(request.command);
}

double seconds_of(timeval time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

class Run {
 public:
  Run(const Request& request, Descendants& descendants)
      : limits_(request.record.limits), grace_(request.is_hone() ? kGrace : 0), descendants_(descendants) {
    if (!inputs_.is_open()) throw std::system_error(errno, std::generic_category(), "cannot start a run");
    leader_ = process::spawn(process::Grouping::OwnGroup, [&] {
      become_run(request, out_.writer.get(), err_.writer.get(), inputs_.get());
    });
    out_.writer = process::Descriptor();
    err_.writer = process::Descriptor();
  }

  Execution watch(int child_signals, std::span<const int> cancellations) {
    while (!has_ended_ && !result_.stopped_by) {
      std::vector<pollfd> sources{out_.source(), err_.source(), {child_signals, POLLIN, 0}};
      for (const int source : cancellations) sources.push_back({source, POLLIN, 0});
      poll(sources.data(), sources.size(),
           static_cast<int>(std::ceil(std::max(0.0, next_sample_ - elapsed()) * 1e3)));
      if (sources[0].revents != 0) out_.read_some();
      if (sources[1].revents != 0) err_.read_some();
      for (signalfd_siginfo ignored{}; read(child_signals, &ignored, sizeof(ignored)) > 0;) {
      }
      reap();
      if (has_ended_) break;
      if (elapsed() >= next_sample_) sample();
      if (std::ranges::any_of(std::span(sources).subspan(3),
                              [](pollfd source) { return source.revents != 0; }))
        result_.stopped_by = Limit::Cancelled;
    }
    result_.wall = elapsed();
    while (reap()) {
      for (const ProcessStatus& process : descendants_.list()) kill(process.id, SIGKILL);
      poll(nullptr, 0, 1);
    }
    result_.out = out_.finish();
    result_.err = err_.finish();
    result_.inputs = read_input_entries(inputs_.read_from(0));
    result_.memory = memory_.megabytes();
    // A process that nobody waits for takes its time with it.
    result_.cpu = std::max(result_.cpu, sampled_cpu_);
    return std::move(result_);
  }

 private:
  double elapsed() const { return Seconds(Clock::now() - start_).count(); }

  /// False if no child is left.
  bool reap() {
    int status = 0;
    rusage usage{};
    pid_t id = 0;
    while ((id = wait4(-1, &status, WNOHANG, &usage)) > 0) {
      result_.cpu += seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
      memory_.note(static_cast<std::size_t>(usage.ru_maxrss) << 10);
      if (id != leader_) continue;
      result_.status = status;
      has_ended_ = true;
    }
    return id == 0;
  }

  void sample() {
    const std::vector<ProcessStatus> processes = descendants_.list();
    memory_.sample(processes);
    sampled_cpu_ = result_.cpu;
    for (const ProcessStatus& process : processes) sampled_cpu_ += process.cpu;
    const double now = elapsed();
    if (memory_.megabytes() > limits_.memory) result_.stopped_by = Limit::Memory;
    // hone knows only of the wall time.
    const double cpu_grace = limits_.cpu < limits_.wall ? 0 : grace_;
    if (sampled_cpu_ > limits_.cpu + cpu_grace || now >= limits_.wall + grace_)
      result_.stopped_by = Limit::Time;
    next_sample_ = std::min(now + std::clamp(now / 4, 0.01, 0.05), limits_.wall + grace_);
  }

  Limits limits_;
  double grace_;
  Descendants& descendants_;
  Capture out_;
  Capture err_;
  process::Descriptor inputs_{make_input_list()};
  Clock::time_point start_ = Clock::now();
  pid_t leader_ = 0;
  bool has_ended_ = false;
  double next_sample_ = 0.01;
  double sampled_cpu_ = 0;
  MemoryPeak memory_;
  Execution result_;
};

}  // namespace

RunExecutor::RunExecutor() {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
  sigset_t children;
  sigemptyset(&children);
  sigaddset(&children, SIGCHLD);
  pthread_sigmask(SIG_BLOCK, &children, nullptr);
  child_signals_ = process::Descriptor(signalfd(-1, &children, SFD_CLOEXEC | SFD_NONBLOCK));
  if (!child_signals_.is_open()) throw std::system_error(errno, std::generic_category(), "cannot watch runs");
}

Execution RunExecutor::run(const Request& request, std::span<const int> cancellations) {
  return Run(request, descendants_).watch(child_signals_.get(), cancellations);
}

}  // namespace hone::cli::suite
