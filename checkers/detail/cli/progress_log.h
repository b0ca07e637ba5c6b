#pragma once

#include <chrono>
#include <string>

#include "hone/checkers/detail/cli/messenger.h"

namespace hone::cli {

/// Turns a search's events into the live status line and the log that `--log-level` asks for.
class ProgressLog final : public Observer {
 public:
  using Clock = std::chrono::steady_clock;

  /// The status line counts the seconds from `start`.
  ProgressLog(Session& session, const Messenger& messenger, Settings::LogLevel level, Clock::time_point start)
      : session_(session), messenger_(messenger), level_(level), start_(start) {}

  void on_progress(const Report& report);
  void on_iteration(std::size_t number) override;
  void on_node(const NodeEvent& event) override;
  void on_refinement(const RefinementEvent& event) override;

 private:
  std::string counts() const;
  void refresh_status();

  Session& session_;
  const Messenger& messenger_;
  Settings::LogLevel level_;
  std::string activity_;
  Clock::time_point start_;
  Clock::time_point last_status_ = start_;
};

}  // namespace hone::cli
