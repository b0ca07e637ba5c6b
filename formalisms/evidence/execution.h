#pragma once

#include "hone/core/threads/replay.h"
#include "hone/formalisms/evidence/commentary.h"

namespace hone {

/// Null unless the form is a concurrent program that has one.
const ConcurrentProgram* under_memory_model(const Form& form);

/// Such as `P1, line 7: read y = 1`.
std::string describe_event(const ConcurrentProgram& program, const Run& run,
                           const threads::Execution& execution, threads::EventId event);

/// The events of a run under a memory model, with what each read reads from. With `only_reads`, it leaves out
/// the other events, and the reads from the same thread.
Commentary comment_on_execution(const Context& ctx, const ConcurrentProgram& program, const Run& run,
                                bool only_reads = false);

}  // namespace hone
