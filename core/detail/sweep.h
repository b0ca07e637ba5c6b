#pragma once

#include "hone/core/evaluator.h"

namespace hone::detail {

/// Evaluates a quantifier over one integer. Comparisons and arrays change their values at only finitely many
/// integers, unless arithmetic is not linear, so it goes from each of those to the next. Throws `Unsupported`
/// if they do not end. `outer` evaluates what does not depend on the bound variable.
bool holds_by_sweep(const Context& ctx, Term quantifier, Evaluator& outer);

}  // namespace hone::detail
