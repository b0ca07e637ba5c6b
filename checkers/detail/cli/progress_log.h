#pragma once

#include <chrono>
#include <string>

#include "hone/checkers/detail/cli/job.h"

namespace hone::cli {

/// Turns a search's events into the live status line and the log that `--log-level` asks for.
class ProgressLog final : public Observer {
 public:
  ProgressLog(Session& session, const Messenger& messenger, Settings::LogLevel level)
      : session_(session), messenger_(messenger), level_(level) {}

  void on_progress(const Report& report);
  void on_iteration(std::size_t number) override;
  void on_node(const NodeEvent& event) override;
  void on_refinement(const RefinementEvent& event) override;

 private:
  using Clock = std::chrono::steady_clock;
  std::string counts() const;
  void refresh_status();

  Session& session_;
  const Messenger& messenger_;
  Settings::LogLevel level_;
  std::string activity_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_status_ = start_;
};

}  // namespace hone::cli
