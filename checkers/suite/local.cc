#include <array>
#include <cerrno>
#include <csignal>
#include <deque>
#include <list>
#include <system_error>

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hone/checkers/output/files.h"
#include "hone/checkers/process/machine.h"
#include "hone/checkers/process/spawn.h"
#include "hone/checkers/suite/benchmark.h"
#include "hone/checkers/suite/processes.h"
#include "hone/checkers/suite/worker.h"

namespace hone::cli::suite {
namespace {

/// A process that does `work`.
class Worker {
 public:
  explicit Worker(int results) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot start a worker");
    socket_ = process::Descriptor(ends[0]);
    const process::Descriptor theirs(ends[1]);
    id_ = process::spawn(process::Grouping::OwnSession, [&] {
      dup2(theirs.get(), STDIN_FILENO);
      dup2(results, STDOUT_FILENO);
      // A fresh image, as a run's peak memory would include what it inherits of ours.
      process::become({"/proc/self/exe", kWorkerCommand});
    });
  }
  ~Worker() { end(); }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  int socket() const { return socket_.get(); }
  bool has_answered() const {
    char answer = 0;
    return read(socket(), &answer, 1) == 1;
  }

  /// Its status, as from `wait`.
  int end() {
    if (!socket_.is_open()) return 0;
    socket_ = process::Descriptor();
    // Until it is reaped, no other session can have its number.
    siginfo_t ending{};
    waitid(P_PID, static_cast<id_t>(id_), &ending, WEXITED | WNOWAIT);
    if (ending.si_code != CLD_EXITED) kill_session(id_);
    return process::wait_for(id_).value_or(0);
  }

  std::optional<std::size_t> run;

 private:
  process::Descriptor socket_;
  pid_t id_ = 0;
};

class WorkerPool {
 public:
  WorkerPool(Benchmark& benchmark, std::size_t size) : benchmark_(benchmark), size_(size) {
    for (const std::size_t run : benchmark.open_runs()) waiting_.push_back(run);
  }

  void work_until(int signals) {
    for (dispatch(); !workers_.empty(); dispatch()) {
      std::vector<pollfd> sources;
      for (const Worker& worker : workers_) sources.push_back({worker.socket(), POLLIN, 0});
      sources.push_back({signals, POLLIN, 0});
      constexpr int redraw_ms = 500;
      poll(sources.data(), sources.size(), redraw_ms);
      if (sources.back().revents != 0) return;
      benchmark_.catch_up();
      auto source = sources.begin();
      workers_.remove_if([&](Worker& worker) { return (source++)->revents != 0 && !receive(worker); });
    }
  }

 private:
  void dispatch() {
    while (workers_.size() < std::min(size_, waiting_.size()))
      workers_.emplace_back(benchmark_.results().descriptor());
    for (Worker& worker : workers_) {
      if (worker.run || waiting_.empty()) continue;
      worker.run = waiting_.front();
      waiting_.pop_front();
      process::write_all(worker.socket(), to_line(benchmark_.request(*worker.run)));
    }
    workers_.remove_if([](const Worker& worker) { return !worker.run; });
  }

  /// False if it has gone. Its run then goes to another.
  bool receive(Worker& worker) {
    constexpr int most_losses = 3;
    const std::size_t run = *std::exchange(worker.run, std::nullopt);
    if (worker.has_answered()) return true;
    const int status = worker.end();
    if (WIFEXITED(status) && WEXITSTATUS(status) == BadInput)
      throw InputError("hone", "the suite has stopped");
    benchmark_.catch_up();
    if (!benchmark_.is_open(run)) return false;
    if (++losses_[run] < most_losses) {
      waiting_.push_front(run);
    } else {
      benchmark_.progress().say("hone: the workers keep dying on " + benchmark_.request(run).record.title());
    }
    return false;
  }

  Benchmark& benchmark_;
  std::size_t size_;
  std::deque<std::size_t> waiting_;
  std::list<Worker> workers_;
  std::map<std::size_t, int> losses_;
};

}  // namespace

void run_locally(Benchmark& benchmark, const Settings& settings, int signals) {
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
  const std::size_t cores = settings.jobs > 0 ? settings.jobs : process::available_cores();
  WorkerPool(benchmark, std::max<std::size_t>(cores / benchmark.limits().cores, 1)).work_until(signals);
  benchmark.catch_up();
}

}  // namespace hone::cli::suite
