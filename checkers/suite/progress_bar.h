#pragma once

#include <array>
#include <chrono>
#include <string>

#include "hone/checkers/suite/record.h"

namespace hone::cli::suite {

/// A live line on standard error, if that is a terminal.
class ProgressBar {
 public:
  explicit ProgressBar(std::size_t total) : total_(total) {}
  ~ProgressBar() { clear(); }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void count(Outcome outcome);
  /// What has been counted so far was done by an earlier command.
  void start_clock();
  void refresh();
  /// A line that stays, on a terminal or not.
  void say(const std::string& line);

 private:
  using Clock = std::chrono::steady_clock;

  void clear();

  std::size_t total_;
  std::size_t done_ = 0;
  std::size_t done_before_ = 0;
  std::array<std::size_t, kOutcomeNames.size()> counts_{};
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_drawn_;
  bool is_shown_ = false;
};

}  // namespace hone::cli::suite
