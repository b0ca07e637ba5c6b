#pragma once

#include <span>

#include "hone/solver/backends/detail/z3/library.h"

namespace hone::detail::z3 {

/// Translates a formula of arithmetic back. Throws `Unsupported` on any other operator, on a quantifier,
/// and on a variable that is not in the vocabulary.
Term read_term(Library& library, Z3_ast formula, std::span<const Term> vocabulary);

}  // namespace hone::detail::z3
