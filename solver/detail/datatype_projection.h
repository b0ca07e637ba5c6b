#pragma once

#include "hone/core/evaluator.h"

namespace hone::detail {

/// Literals that hold in the model and imply this one, and that speak of the constructor and the fields of a
/// datatype where it speaks of the whole. Nothing unless it equates one with a construction, or tells two
/// apart.
std::optional<Term> in_terms_of_fields(Context& ctx, Term literal, Evaluator& model);

}  // namespace hone::detail
