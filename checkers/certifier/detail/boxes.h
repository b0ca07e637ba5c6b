#pragma once

#include <absl/functional/function_ref.h>

#include "hone/core/encoding.h"

namespace hone::detail {

/// True only if no path from the start or from a cut point breaks the claims, as interval arithmetic shows.
/// It is tried on claims whose cases each give variables values or ranges.
bool is_closed_union_of_boxes(Context& ctx, const Program& program, const Regions& regions,
                              absl::FunctionRef<Term(LocationId)> claim_at, const Budget& budget);

}  // namespace hone::detail
