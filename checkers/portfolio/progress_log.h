#pragma once

#include <chrono>
#include <string>

#include "hone/checkers/portfolio/options/settings.h"
#include "hone/checkers/report.h"

namespace hone::detail {

/// Turns a search's events into the live status line and the log that `--log-level` asks for.
class ProgressLog final : public Observer {
 public:
  using Clock = std::chrono::steady_clock;

  struct Lines {
    std::function<void(std::string_view)> log;
    std::function<void(std::string_view)> status;
  };

  /// The status line counts the seconds from `start`. Each event goes on to `next`, unless that is null.
  ProgressLog(Session& session, const Settings& settings, Clock::time_point start, Observer* next,
              Lines lines)
      : session_(session),
        lines_(std::move(lines)),
        next_(next),
        level_(settings.log_level),
        keeps_history_(!settings.page_file.empty()),
        start_(start) {}

  /// With `--html`: the refinements so far, as JSON. Empty if there were none.
  std::string refinements() const;

  void on_progress(const Report& report);
  void on_iteration(std::size_t number) override;
  void on_node(const NodeEvent& event) override;
  void on_refinement(const RefinementEvent& event) override;

 private:
  std::string counts() const;
  void refresh_status();
  std::vector<std::string> lessons(const RefinementEvent& event) const;

  Session& session_;
  Lines lines_;
  Observer* next_;
  Settings::LogLevel level_;
  bool keeps_history_;
  std::vector<std::string> history_;
  std::size_t refinements_ = 0;
  std::string activity_;
  Clock::time_point start_;
  Clock::time_point last_status_ = start_;
};

}  // namespace hone::detail
