#pragma once

#include "hone/core/mdd/space.h"

/// A set as a formula. A node is a disjunction with `variable = value and child` for each of its edges.
namespace hone::mdd {

Term formula_of(Context& ctx, Space& space, const Set& states);

/// The order of the variables, if the formula has that shape and each of its paths passes all of them.
std::optional<std::vector<Term>> diagram_order(const Context& ctx, Term formula,
                                               std::span<const Variable> variables);
/// For a space with that order.
Set set_of(const Context& ctx, Space& space, Term formula);

}  // namespace hone::mdd
