#pragma once

#include <vector>

#include "hone/formalisms/c/detail/ir.h"

namespace hone::c::detail {

/// For each function, whether it is called through a stack rather than inlined.
/// Enough functions to cut every recursion, and more as long as the copies of the others would be too many.
std::vector<bool> choose_procedures(const ir::Unit& unit);

}  // namespace hone::c::detail
