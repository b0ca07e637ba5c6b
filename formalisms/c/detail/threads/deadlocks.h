#pragma once

#include "hone/formalisms/c/detail/flat.h"

namespace hone::c::detail {

/// Makes a deadlock a failure. A thread that has to wait may stop for good. Once every thread has stopped or
/// ended, each that has stopped confirms that it still has to wait, and the last one fails.
void watch_for_deadlocks(Flat& flat, bool finds_cycles, std::uint32_t pointer_bits);

}  // namespace hone::c::detail
