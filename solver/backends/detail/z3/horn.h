#pragma once

#include <optional>
#include <span>
#include <vector>

#include "hone/solver/backends/detail/theories.h"
#include "hone/solver/backends/detail/z3/library.h"

namespace hone::detail::z3 {

/// Spacer ends the process on some inputs beyond linear arithmetic over one sort of number.
constexpr bool is_safe_for_spacer(Theories theories) {
  return has_only(theories, kIntegers) || has_only(theories, kReals);
}

/// Solves the path as Horn clauses, with one predicate a cut. Nothing unless the path is unsatisfiable.
/// Throws `Unsupported` on a solution that is no quantifier-free formula over its cut's variables.
std::optional<std::vector<Term>> solve_path(Library& library, std::span<const Term> parts,
                                            std::span<const std::vector<Term>> shared);

}  // namespace hone::detail::z3
