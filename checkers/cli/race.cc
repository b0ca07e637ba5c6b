#include "hone/checkers/cli/race.h"

#include <system_error>

#include <absl/strings/str_cat.h>
#include <unistd.h>

#include "hone/checkers/cli/standings.h"
#include "hone/checkers/cli/turns.h"
#include "hone/checkers/cli/wire.h"
#include "hone/checkers/process/machine.h"

namespace hone::cli {
namespace {

using Clock = std::chrono::steady_clock;

/// Members keep the deadline themselves. For this long after it they may hand in statistics and drawings.
/// The rest of the supervisor's grace is for reaping them.
constexpr Seconds kLastWords(0.1);

std::vector<double> weights_of(std::span<const Configuration> configurations) {
  std::vector<double> weights;
  for (const Configuration& configuration : configurations) weights.push_back(configuration.weight);
  return weights;
}

class Race {
 public:
  Race(Session& session, const Messenger& messenger, std::span<const Form> forms, const Settings& settings,
       std::span<const Configuration> configurations, const Entry& entry)
      : session_(session),
        messenger_(messenger),
        forms_(forms),
        configurations_(configurations),
        entry_(entry),
        draws_(!settings.search_drawing.empty()),
        members_(configurations.size()),
        turns_(weights_of(configurations), settings.jobs > 0 ? settings.jobs : process::available_cores()),
        standings_(configurations.size()) {
    if (settings.memory_bytes) gauge_.emplace(*settings.memory_bytes);
  }

  RaceResult run() {
    const auto remaining = session_.budget.remaining();
    const Budget closing(remaining ? std::optional(*remaining + kLastWords) : std::nullopt);
    while (!turns_.is_over() && !closing.exhausted()) {
      if (const auto limit = session_.budget.exhausted()) {
        if (limit != Limit::Time) break;
        dismiss([&](std::size_t i) { return !members_[i].process; }, describe(*limit));
      }
      take_turns();
      listen();
      if (winner_) dismiss([&](std::size_t i) { return i != winner_ || !draws_; }, "");
      if (gauge_) bound_memory();
    }
    dismiss([](std::size_t /*i*/) { return true; },
            describe(session_.budget.exhausted().value_or(Limit::Time)));
    return conclude();
  }

 private:
  struct Member {
    std::optional<process::Child> process;  ///< From its first turn until it is reaped.
    bool gone = false;
    bool crashed = false;
    std::string result;  ///< Packed; empty until it comes.
    std::string fault;
    std::string drawing;
    std::string history;
  };

  void take_turns() {
    // A longer gap is Ctrl-Z, in which nobody ran.
    constexpr Seconds longest_gap(0.2);
    const auto now = Clock::now();
    turns_.advance(std::min<Seconds>(now - std::exchange(last_turn_, now), longest_gap));
    for (std::size_t i = 0; i < members_.size(); ++i) {
      if (members_[i].process && !turns_.is_running(i)) members_[i].process->set_paused(true);
    }
    for (std::size_t i = 0; i < members_.size(); ++i) {
      if (!turns_.is_running(i)) continue;
      if (members_[i].process) {
        members_[i].process->set_paused(false);
      } else {
        start(i);
      }
    }
  }

  void start(std::size_t i) {
    try {
      members_[i].process.emplace([&](const process::Channel& channel) {
        process::volunteer_for_oom_killer();
        process::silence(STDERR_FILENO);
        for (auto& [name, count] : session_.stats.counts) count = 0;
        for (auto& [name, seconds] : session_.stats.seconds) seconds = 0;
        entry_(configurations_[i], Messenger(channel));
      });
      ++session_.stats.counts["workers.started"];
    } catch (const std::system_error& error) {
      complain(i, absl::StrCat("did not run: ", error.what()));
      retire(i, error.what());
    }
  }

  void listen() {
    const Seconds tick(gauge_ ? 0.01 : 0.05);
    const auto wait = std::chrono::ceil<std::chrono::milliseconds>(std::min(tick, turns_.left()));
    std::vector<pollfd> sources;
    for (const Member& member : members_)
      sources.push_back(member.process ? member.process->source() : pollfd{-1, 0, 0});
    if (turns_.is_over() || poll(sources.data(), sources.size(), static_cast<int>(wait.count())) <= 0) return;
    for (std::size_t i = 0; i < members_.size(); ++i) {
      if (sources[i].revents != 0 && !members_[i].process->read(receiver(i))) bury(i);
    }
  }

  process::Receiver receiver(std::size_t i) {
    return
        [this, i](char kind, std::string_view payload) { receive(i, static_cast<Message>(kind), payload); };
  }

  void receive(std::size_t i, Message kind, std::string_view payload) {
    switch (kind) {
      case Message::Log: messenger_.log(absl::StrCat("[", i + 1, "] ").append(payload)); break;
      case Message::Status: messenger_.status(payload); break;
      case Message::Result: members_[i].result = payload; [[fallthrough]];
      case Message::Progress: note(i, unpack_progress(payload)); break;
      case Message::Drawing: members_[i].drawing = payload; break;
      case Message::History: members_[i].history = payload; break;
      case Message::Failure:
        if (payload[0] == BadInput) throw RelayedInputError(std::string(payload.substr(1)));
        members_[i].fault = payload.substr(1, payload.find('\n', 1) - 1);
        break;
      default: throw std::logic_error("a member of a race sent a worker's message");
    }
  }

  void note(std::size_t i, Report report) {
    if (report.verdict != Verdict::Unknown && !members_[i].result.empty()) {
      winner_ = winner_.value_or(i);
      // The supervisor is to name the verdict, should it stop us before we have answered.
      report.unconfirmed = std::exchange(report.verdict, Verdict::Unknown);
      report.certified = false;
    }
    if (report.unconfirmed) turns_.favour(i);
    standings_.update(i, std::move(report));
    messenger_.progress(standings_.summary());
  }

  /// For a member that ended without our doing.
  void bury(std::size_t i) {
    Member& member = members_[i];
    const process::Ending ending = member.process->wait(receiver(i));
    const std::string how = member.fault.empty() ? ending.description : member.fault;
    if (member.result.empty()) {
      member.crashed = !ending.killed;
      ++session_.stats.counts[member.crashed ? "workers.crashed" : "workers.killed"];
      complain(i, member.crashed ? "crashed, which is a bug in hone: " + how
                                 : "was killed, perhaps for lack of memory");
    }
    retire(i, ending.killed ? std::string(process::kKilled) : "a worker crashed: " + how);
  }

  void bound_memory() {
    std::vector<pid_t> alive;
    for (const Member& member : members_) {
      if (member.process) alive.push_back(member.process->id());
    }
    const std::optional<pid_t> largest = gauge_->culprit(alive);
    for (std::size_t i = 0; largest && i < members_.size(); ++i) {
      if (!members_[i].process || members_[i].process->id() != largest) continue;
      ++session_.stats.counts["workers.killed"];
      complain(i, "was killed at the memory limit");
      dismiss([&](std::size_t other) { return other == i; }, describe(Limit::Memory));
    }
  }

  /// Kills them all before waiting for any. What they had sent still counts.
  void dismiss(const std::function<bool(std::size_t)>& is_chosen, std::string_view why) {
    std::vector<std::size_t> chosen;
    for (std::size_t i = 0; i < members_.size(); ++i) {
      if (members_[i].gone || !is_chosen(i)) continue;
      chosen.push_back(i);
      if (members_[i].process) members_[i].process->kill();
    }
    for (const std::size_t i : chosen) {
      if (members_[i].process) members_[i].process->wait(receiver(i));
      retire(i, why);
    }
  }

  void retire(std::size_t i, std::string_view why) {
    if (members_[i].result.empty()) standings_.give_up(i, why);
    members_[i].process.reset();
    members_[i].gone = true;
    turns_.leave(i);
  }

  void complain(std::size_t i, const std::string& what) const {
    messenger_.log(absl::StrCat("hone: worker ", i + 1, " (", configurations_[i].options, ") ", what));
  }

  RaceResult conclude() {
    if (std::ranges::all_of(members_, &Member::crashed)) throw std::runtime_error("every worker crashed");
    RaceResult outcome{standings_.summary(), ""};
    for (std::size_t i = 0; i < members_.size(); ++i) {
      if (members_[i].result.empty()) continue;
      Report report = unpack_result(session_, forms_, members_[i].result);
      if (i == winner_) {
        report.rejections = standings_.rejections();
        outcome = {std::move(report), std::move(members_[i].drawing), std::move(members_[i].history)};
      } else if (!winner_) {
        if (outcome.drawing.empty()) outcome.drawing = std::move(members_[i].drawing);
        if (outcome.history.empty()) outcome.history = std::move(members_[i].history);
      }
    }
    return outcome;
  }

  Session& session_;
  const Messenger& messenger_;
  std::span<const Form> forms_;
  std::span<const Configuration> configurations_;
  const Entry& entry_;
  bool draws_;
  std::vector<Member> members_;
  Turns turns_;
  Standings standings_;
  std::optional<process::MemoryGauge> gauge_;
  std::optional<std::size_t> winner_;
  Clock::time_point last_turn_ = Clock::now();
};

}  // namespace

RaceResult run_race(Session& session, const Messenger& messenger, std::span<const Form> forms,
                    const Settings& settings, std::span<const Configuration> configurations,
                    const Entry& entry) {
  const Budget::Narrowed limits(session.budget, settings.timeout, settings.memory_bytes);
  return Race(session, messenger, forms, settings, configurations, entry).run();
}

}  // namespace hone::cli
