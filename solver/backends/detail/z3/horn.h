#pragma once

#include <optional>
#include <span>
#include <vector>

#include "hone/solver/backends/detail/z3/library.h"

namespace hone::detail::z3 {

/// Solves the path as Horn clauses, with one predicate a cut. Nothing unless the path is unsatisfiable and
/// the solution has no quantifier. Throws what `Spacer` throws.
std::optional<std::vector<Term>> solve_path(Library& library, std::span<const Term> parts,
                                            std::span<const std::vector<Term>> shared);

}  // namespace hone::detail::z3
