#pragma once

#include "hone/checkers/process/descriptor.h"

namespace hone::process {

/// Blocks SIGINT, SIGTERM and SIGHUP to the end, so that none can cut an output file short. The descriptor
/// is readable once one of them has come.
int open_stop_signals();

}  // namespace hone::process
