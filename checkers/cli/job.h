#pragma once

#include <functional>
#include <string>

#include "hone/checkers/cli/messenger.h"
#include "hone/checkers/portfolio/options/settings.h"

namespace hone::cli {

struct Job {
  /// Runs in the worker, with a session that has the limits of the settings.
  std::function<void(Session&, const Messenger&)> work;
  /// The output for an unknown report, if the work gives no answer.
  std::function<std::string(const Report&, const Statistics&)> unanswered;
  /// The same for the file of `--html`.
  std::function<std::string(const Report&)> unanswered_page = nullptr;
  bool lists_inputs = false;  ///< In the object of `--json`.
};

/// Does a job under supervision, prints its outcome and writes its files, none of which may be an input.
ExitStatus run_job(const Settings& settings, const Job& job);

}  // namespace hone::cli
