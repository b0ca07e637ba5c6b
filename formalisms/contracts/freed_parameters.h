#pragma once

#include <vector>

#include "hone/formalisms/c/detail/ir.h"

namespace hone::c::detail {

/// For each function, whether it may free what one of its parameters points to, as a destructor does.
std::vector<bool> may_free_a_parameter(const ir::Unit& unit);

}  // namespace hone::c::detail
