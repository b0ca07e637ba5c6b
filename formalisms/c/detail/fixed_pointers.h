#pragma once

#include "hone/formalisms/c/detail/flat.h"

namespace hone::c::detail {

/// Puts the address in place of each read of a local pointer that only ever holds that one. An access through
/// it then needs no check.
Flat with_fixed_pointers(Flat flat, bool malloc_may_fail);

}  // namespace hone::c::detail
