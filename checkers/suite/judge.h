#pragma once

#include "hone/checkers/suite/execution.h"

namespace hone::cli::suite {

/// The order's record, with what came of the run.
Record judge(const Order& order, const Execution& execution);

}  // namespace hone::cli::suite
