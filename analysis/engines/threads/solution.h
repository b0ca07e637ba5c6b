#pragma once

#include "hone/analysis/engines/symex/model.h"
#include "hone/core/threads/communication.h"

namespace hone::threads {

/// The run that a consistent solution stands for, in which some thread fails.
Run run_of(const Context& ctx, const ConcurrentProgram& program, const EventProgram& events,
           const Unrolling& unrolling, const Communication& communication, symex::Model& model);

}  // namespace hone::threads
