#include <unistd.h>

#include "hone/checkers/portfolio/executors.h"
#include "hone/checkers/process/machine.h"
#include "hone/core/diagnostics.h"

namespace hone::detail {
namespace {

/// Children keep the deadline themselves. For this long after it they may hand in statistics and drawings.
/// The rest of the supervisor's grace is for reaping them.
constexpr Seconds kGracePeriod(0.1);

/// The executor's own messages. Each is a child's last.
constexpr char kEnded = 'E';
constexpr char kBadInput = 'I';
constexpr char kFault = 'F';

class ForkedExecutor {
 public:
  ForkedExecutor(Session& session, Scheduler& scheduler, ForkableTasks& tasks,
                 std::optional<std::size_t> memory_bytes)
      : session_(session), scheduler_(scheduler), tasks_(tasks), workers_(scheduler.size()) {
    if (memory_bytes) gauge_.emplace(*memory_bytes);
  }

  void run() {
    const auto remaining = session_.budget.remaining();
    const Budget closing(remaining ? std::optional(*remaining + kGracePeriod) : std::nullopt);
    while (!scheduler_.is_over() && !closing.exhausted()) {
      if (const auto limit = session_.budget.exhausted()) {
        if (limit != Limit::Time) break;
        dismiss([&](std::size_t i) { return !workers_[i].process; }, describe(*limit));
      }
      if (hand_out_turns()) listen();
      dismiss([&](std::size_t i) { return scheduler_.has_left(i); }, "");
      if (gauge_) bound_memory();
    }
    dismiss([](std::size_t /*i*/) { return true; },
            describe(session_.budget.exhausted().value_or(Limit::Time)));
  }

 private:
  using Clock = std::chrono::steady_clock;

  struct Worker {
    std::optional<process::Child> process;  ///< From its first turn until it is reaped.
    bool has_ended = false;
    std::string fault;
  };

  /// False if the scheduler has changed its mind meanwhile.
  bool hand_out_turns() {
    // A longer gap is Ctrl-Z, in which nobody ran.
    constexpr Seconds longest_gap(0.2);
    const auto now = Clock::now();
    scheduler_.advance(std::min<Seconds>(now - std::exchange(last_turn_, now), longest_gap));
    for (std::size_t i = 0; i < workers_.size(); ++i) {
      if (workers_[i].process && !scheduler_.is_running(i)) workers_[i].process->set_paused(true);
    }
    for (std::size_t i = 0; i < workers_.size(); ++i) {
      if (workers_[i].process && scheduler_.is_running(i)) workers_[i].process->set_paused(false);
    }
    for (std::size_t i = 0; i < workers_.size(); ++i) {
      if (workers_[i].process || !scheduler_.is_running(i)) continue;
      const bool is_ready = tasks_.prepare(i);
      last_turn_ = Clock::now();
      if (!is_ready || !scheduler_.is_running(i)) return false;
      start(i);
    }
    return true;
  }

  void start(std::size_t i) {
    try {
      workers_[i].process.emplace([&](const process::Channel& channel) { work_as_child(i, channel); });
      ++session_.stats.counts["workers.started"];
    } catch (const std::system_error& error) {
      tasks_.lose(i, absl::StrCat("did not run: ", error.what()), false);
      retire(i, error.what());
    }
  }

  void work_as_child(std::size_t i, const process::Channel& channel) {
    process::volunteer_for_oom_killer();
    process::silence(STDERR_FILENO);
    for (auto& [name, count] : session_.stats.counts) count = 0;
    for (auto& [name, seconds] : session_.stats.seconds) seconds = 0;
    tasks_.enter(channel);
    try {
      try {
        while (!tasks_.work(i)) session_.budget.poll();
        tasks_.finish(i);
      } catch (const Interrupted& interrupted) {
        tasks_.stop(i, interrupted.what());
      } catch (const std::bad_alloc&) {
        tasks_.stop(i, describe(Limit::Memory));
      }
      channel.send(kEnded, "");
    } catch (const InputError& error) {
      channel.send(kBadInput, error.what());
    } catch (const std::exception& fault) {
      channel.send(kFault, fault.what());
    }
  }

  void listen() {
    const Seconds tick(gauge_ ? 0.01 : 0.05);
    const auto wait = std::chrono::ceil<std::chrono::milliseconds>(std::min(tick, scheduler_.left()));
    std::vector<pollfd> sources;
    for (const Worker& worker : workers_)
      sources.push_back(worker.process ? worker.process->source() : pollfd{-1, 0, 0});
    if (scheduler_.is_over() || poll(sources.data(), sources.size(), static_cast<int>(wait.count())) <= 0)
      return;
    for (std::size_t i = 0; i < workers_.size(); ++i) {
      if (sources[i].revents != 0 && !workers_[i].process->read(receiver(i))) reap(i);
    }
  }

  process::Receiver receiver(std::size_t i) {
    return [this, i](char kind, std::string_view payload) {
      if (kind == kBadInput) {
        InputError relayed("", "");
        static_cast<std::runtime_error&>(relayed) = std::runtime_error(std::string(payload));
        throw InputError(relayed);
      }
      if (kind == kEnded) workers_[i].has_ended = true;
      if (kind == kFault) workers_[i].fault = payload.substr(0, payload.find('\n'));
      if (kind != kEnded && kind != kFault) tasks_.receive(i, kind, payload);
    };
  }

  /// For a child that ended without our doing.
  void reap(std::size_t i) {
    Worker& worker = workers_[i];
    const process::Ending ending = worker.process->wait(receiver(i));
    const std::string how = worker.fault.empty() ? ending.description : worker.fault;
    if (!worker.has_ended && !scheduler_.has_left(i)) {
      ++session_.stats.counts[ending.killed ? "workers.killed" : "workers.crashed"];
      tasks_.lose(i,
                  ending.killed ? "was killed, perhaps for lack of memory"
                                : "crashed, which is a bug in hone: " + how,
                  !ending.killed);
    }
    retire(i, ending.killed ? std::string(process::kKilled) : "a worker crashed: " + how);
  }

  void bound_memory() {
    std::vector<pid_t> alive;
    for (const Worker& worker : workers_) {
      if (worker.process) alive.push_back(worker.process->id());
    }
    const std::optional<pid_t> largest = gauge_->culprit(alive);
    for (std::size_t i = 0; largest && i < workers_.size(); ++i) {
      if (!workers_[i].process || workers_[i].process->id() != largest) continue;
      ++session_.stats.counts["workers.killed"];
      tasks_.lose(i, "was killed at the memory limit", false);
      dismiss([&](std::size_t other) { return other == i; }, describe(Limit::Memory));
    }
  }

  /// Kills them all before waiting for any. What they had sent still counts.
  void dismiss(absl::FunctionRef<bool(std::size_t)> is_chosen, std::string_view why) {
    std::vector<std::size_t> chosen;
    for (std::size_t i = 0; i < workers_.size(); ++i) {
      if (!is_chosen(i)) continue;
      chosen.push_back(i);
      if (workers_[i].process) workers_[i].process->kill();
    }
    for (const std::size_t i : chosen) {
      if (workers_[i].process) workers_[i].process->wait(receiver(i));
      retire(i, why);
    }
  }

  void retire(std::size_t i, std::string_view why) {
    workers_[i].process.reset();
    if (scheduler_.has_left(i)) return;
    if (!workers_[i].has_ended) tasks_.stop(i, why);
    scheduler_.leave(i);
  }

  Session& session_;
  Scheduler& scheduler_;
  ForkableTasks& tasks_;
  std::vector<Worker> workers_;
  std::optional<process::MemoryGauge> gauge_;
  Clock::time_point last_turn_ = Clock::now();
};

}  // namespace

void run_forked(Session& session, Scheduler& scheduler, ForkableTasks& tasks,
                std::optional<std::size_t> memory_bytes) {
  ForkedExecutor(session, scheduler, tasks, memory_bytes).run();
}

}  // namespace hone::detail
