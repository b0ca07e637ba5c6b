#pragma once

#include <span>

#include "hone/core/context.h"

namespace hone::detail {

/// The simplified form of `term` with other arguments, which are simplified already.
Term rewrite(Context& ctx, Term term, std::span<const Term> arguments);

}  // namespace hone::detail
