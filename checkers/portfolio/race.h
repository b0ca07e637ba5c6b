#pragma once

#include <deque>

#include "hone/checkers/portfolio/attempt.h"
#include "hone/checkers/portfolio/executors.h"
#include "hone/checkers/portfolio/progress_log.h"
#include "hone/checkers/portfolio/searcher.h"
#include "hone/checkers/portfolio/selection.h"
#include "hone/checkers/portfolio/standings.h"

namespace hone::detail {

/// The members of a portfolio take turns on one query, and the first certified verdict wins. The same code
/// serves both executors: a member tells the race of itself, directly or through its channel.
class Race final : private ForkableTasks {
 public:
  Race(Searcher& searcher, SharedQuery query, const Settings& settings,
       std::vector<Configuration> configurations, bool forks);

  Report run();

 private:
  enum class Message : char { Log, Status, Progress, Guessed, Result, Record };

  struct Member {
    Configuration configuration;
    Report report = {};
    std::vector<Routes::Stage> stages = {};
    std::unique_ptr<ProgressLog> log = nullptr;
    std::vector<LocatedHint> learnt = {};
    std::optional<Attempt> attempt = {};
    Proposal proposal = {};
    std::shared_ptr<const SearchRecord> record = nullptr;
    bool has_ended = false;
    bool has_crashed = false;
  };

  /// A stage on the routes of several members, which one of them provides.
  struct SharedStage {
    std::vector<std::size_t> users;
    std::optional<std::size_t> provider;
    bool is_done = false;
    Seconds allowance{0.5};
  };

  // Before the fork.
  bool prepare(std::size_t i) override;
  bool provide(std::size_t i, const Routes::Stage& stage, SharedStage& shared);

  // In the member.
  void enter(const process::Channel& to_parent) override { to_parent_ = &to_parent; }
  bool work(std::size_t i) override;
  void finish(std::size_t i) override;
  void stop(std::size_t i, std::string_view why) override;
  void start(std::size_t i);
  void confirm(std::size_t i);
  bool is_accepted(Member& member, const Form& form, const Evidence& evidence);
  void send(std::size_t i, Message kind, std::string_view payload);
  void send_progress(std::size_t i);
  void send_result(std::size_t i);

  // In the process that runs the race.
  void receive(std::size_t i, char kind, std::string_view payload) override;
  void lose(std::size_t i, const std::string& how, bool has_crashed) override;
  void note(std::size_t i, Report so_far);
  void note_result(std::size_t i);

  Searcher& searcher_;
  Session& session_;
  SharedQuery query_;
  std::optional<std::size_t> memory_bytes_;
  bool wants_record_;
  bool forks_;
  std::optional<process::Board> board_;
  std::deque<Routes> routes_;
  std::vector<Member> members_;
  std::map<std::string, SharedStage> shared_;
  Scheduler scheduler_;
  Standings standings_;
  std::optional<std::size_t> winner_;
  const process::Channel* to_parent_ = nullptr;
};

}  // namespace hone::detail
