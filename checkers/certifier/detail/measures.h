#pragma once

#include "hone/core/context.h"

namespace hone::detail {

/// A formula without measures that is satisfiable if this one is. Each measure becomes an arbitrary function,
/// which has the right value, in terms of its values one level down, at each term of its datatype.
Term with_measures_unfolded(Context& ctx, Term formula);

}  // namespace hone::detail
