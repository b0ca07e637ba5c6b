#pragma once

#include "hone/core/threads/concurrent_program.h"

namespace hone::threads {

/// A program that is safe only if the given one is, and in which threads take turns at fewer places (Lipton,
/// CACM 1975). Taking a lock, and using what a held lock protects, can be put off until just before the
/// thread's next step, so the location after such a step is atomic. A lock is a variable that is zero while
/// it is free. New edges fail if one is taken otherwise than by waiting for zero.
ConcurrentProgram with_transactions(Context& ctx, ConcurrentProgram program);

}  // namespace hone::threads
