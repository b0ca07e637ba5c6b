#pragma once

#include "hone/formalisms/c/detail/flat.h"

namespace hone::c::detail {

/// The loops and the recursions in the user's words, with the rounds that the user wants to be searched.
/// Those that hone has made up, as for `memcpy`, have no such limit.
std::vector<Program::Loop> name_loops(const Flat& flat, const Lowered& lowered);

}  // namespace hone::c::detail
