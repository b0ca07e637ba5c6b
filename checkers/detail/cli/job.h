#pragma once

#include <functional>
#include <string>

#include "hone/checkers/detail/cli/report_format.h"
#include "hone/checkers/detail/cli/supervisor.h"

namespace hone::cli {

/// What a worker tells its supervisor, which alone prints and writes files.
class Messenger {
 public:
  explicit Messenger(const Channel& channel) : channel_(channel) {}

  void log(const std::string& line) const;
  /// Replaces the live line on a terminal.
  void status(const std::string& line) const;
  /// What to build on if the worker has to be stopped.
  void progress(const Report& report) const;
  /// From here on the answer stands, even if the worker is stopped while it makes the files.
  void answer(ExitStatus status, const std::string& output) const;
  void file(const std::string& path, const std::string& content) const;

 private:
  const Channel& channel_;
};

struct Job {
  /// Runs in the worker, with a session that has the limits of the settings.
  std::function<void(Session&, const Messenger&)> work;
  /// The output for an unknown report, if the work gives no answer.
  std::function<std::string(const Report&, const Statistics&)> unanswered;
};

/// Does a job under supervision, prints its outcome and writes its files.
ExitStatus run_job(const Settings& settings, const Job& job);

}  // namespace hone::cli
