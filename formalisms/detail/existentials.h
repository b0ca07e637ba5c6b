#pragma once

#include <absl/functional/function_ref.h>

#include "hone/core/context.h"

namespace hone::detail {

/// Removes each `exists` that occurs only positively in `formula`, and each `forall` that occurs only
/// negatively, unless it lies under a quantifier that stays. `witness` supplies the term to stand for each
/// of their bound variables. The formula holds exactly if the result does for some values of these.
///
/// A counterexample then carries the witnesses, so that its replay need not search for them.
Term open_existentials(Context& ctx, Term formula, absl::FunctionRef<Term(Term bound)> witness);

}  // namespace hone::detail
