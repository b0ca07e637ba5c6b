#pragma once

namespace hone::process {

/// Blocks SIGINT, SIGTERM and SIGHUP to the end, so that none can cut an output file short. The descriptor
/// is readable once one of them has come.
int open_stop_signals();

/// Waits that long at most.
bool is_readable(int descriptor, int milliseconds = 0);

}  // namespace hone::process
