#pragma once

#include "hone/formalisms/c/detail/ir.h"

namespace hone::c::detail {

/// CIL passes addresses through integer variables, as in `t = (unsigned long)p; u = t + 4; q = (int*)u;`.
/// This makes a pointer of each local integer that is only ever given such values.
ir::Unit with_held_addresses(ir::Unit unit);

}  // namespace hone::c::detail
