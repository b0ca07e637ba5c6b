#pragma once

#include "hone/core/threads/events.h"

namespace hone::threads {

/// For each variable that is in memory, its cell.
using CellMap = TermMap<std::uint32_t>;

/// Takes the reads and then the writes of the cells out of a relation. Throws `Unsupported`.
EventProgram::Step split_accesses(Context& ctx, const Relation& relation,
                                  std::span<const ConcurrentProgram::Cell> cells, const CellMap& cell_of);

}  // namespace hone::threads
