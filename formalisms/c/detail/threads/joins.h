#pragma once

#include "hone/formalisms/c/detail/flat.h"

namespace hone::c::detail {

/// The handle of a thread that has one instance; the least of those of a replicated one.
std::int64_t handle_of(const Flat& flat, ThreadId thread);
inline constexpr ir::Type kInstanceNumber{ir::Type::Kind::Unsigned, 16};

/// Replaces each `Join` by a choice among the threads that it may wait for.
void resolve_joins(Flat& flat, std::uint32_t pointer_bits);

}  // namespace hone::c::detail
