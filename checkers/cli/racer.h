#pragma once

#include <optional>
#include <string>

#include "hone/checkers/cli/progress_log.h"

namespace hone::cli {

/// Whether a later check in this worker may want to fork.
enum class Sequel : std::uint8_t { MayFork, None };

/// Checks forms in a worker, each by a race of its portfolio in forked members. See docs/workers.md.
///
/// A process that has started a solver must not fork. So a lone configuration runs in the worker itself only
/// if there is no sequel; and once a solver may have run here, configurations take turns without forking.
class Racer {
 public:
  Racer(Session& session, const Messenger& messenger) : session_(session), messenger_(messenger) {}

  /// As `Verifier::check`. The members' statistics are added to the session's. Throws `RelayedInputError`
  /// too, and `std::runtime_error` if every member crashed.
  Report race(const Form& form, const Options& options, Sequel sequel);
  Report race(std::span<const Form> forms, std::span<const Configuration> configurations,
              const Options& options, Sequel sequel);

  /// After a `race` whose options ask for it: the winner's search as a DOT graph, or that of the best member
  /// that gave up. Empty if there is nothing to draw.
  std::string search_to_dot() { return search_ ? search_->verifier.search_to_dot() : drawing_; }
  /// Likewise the refinements, as `ProgressLog` gives them.
  std::string history() const { return search_ ? search_->log.history() : history_; }

 private:
  struct Search {
    Search(const Racer& racer, const Messenger& messenger, const Options& options);

    ProgressLog log;
    Verifier verifier;
  };

  void run_member(std::span<const Form> forms, const Options& options, const Configuration& configuration,
                  const Messenger& to_leader);

  Session& session_;
  const Messenger& messenger_;
  ProgressLog::Clock::time_point start_ = ProgressLog::Clock::now();
  std::optional<Search> search_;  ///< In this process.
  std::string drawing_;
  std::string history_;
};

}  // namespace hone::cli
