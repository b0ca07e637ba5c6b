#pragma once

#include <functional>
#include <span>
#include <string>

#include "hone/checkers/cli/messenger.h"
#include "hone/checkers/options/settings.h"

namespace hone::cli {

struct RaceResult {
  Report report;
  std::string drawing;
  std::string history = {};
};

/// Runs in a member. It sends one `Result`; before it any `History`, and after it a `Drawing` if the settings
/// ask for one.
using Entry = std::function<void(const Configuration&, const Messenger&)>;

/// Forks a member for each configuration as its first turn comes, and returns with the first verdict or
/// when the session's budget ends. By then every member is reaped. Throws `RelayedInputError`, and
/// `std::runtime_error` if every member crashed.
RaceResult run_race(Session& session, const Messenger& messenger, std::span<const Form> forms,
                    const Settings& settings, std::span<const Configuration> configurations,
                    const Entry& entry);

}  // namespace hone::cli
