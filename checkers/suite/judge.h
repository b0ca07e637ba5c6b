#pragma once

#include "hone/checkers/suite/execution.h"

namespace hone::cli::suite {

/// The request's record, with what came of the run.
Record judge(const Request& request, const Execution& execution);

}  // namespace hone::cli::suite
