#pragma once

#include "hone/formalisms/c/detail/memory/memory.h"

namespace hone::c::detail {

/// The one that the user has named; or else, for a program with atomic operations weaker than `seq_cst`,
/// `rc11`. Null for sequential consistency.
std::shared_ptr<const MemoryModel> memory_model_for(const ir::Unit& unit, const Semantics& semantics,
                                                    const Checks& checks);

/// A flat program with threads, with the steps at which they can take turns, and with the checks for races
/// and deadlocks.
Flat with_thread_checks(Flat flat, const ir::Unit& unit, const Checks& checks, const MemoryModel* model);

/// All of a `ConcurrentProgram` but its code. `origins` has, for each edge of that, the last flat edge of its
/// step, or null.
ConcurrentProgram concurrency_of(const Memory& memory, const Lowered& lowered,
                                 std::span<const Flat::Edge* const> origins,
                                 std::shared_ptr<const MemoryModel> model);

}  // namespace hone::c::detail
