#pragma once

#include "hone/checkers/output/exit_status.h"

namespace hone::cli::suite {

inline constexpr const char* kWorkerCommand = "--suite-worker";

/// Runs the requests on standard input, and appends their records to standard output. If the input is a
/// socket, each is answered with a byte, and its closing cancels the run. So a suite that is killed leaves no
/// process, and a run that has finished is recorded all the same.
ExitStatus work();

}  // namespace hone::cli::suite
