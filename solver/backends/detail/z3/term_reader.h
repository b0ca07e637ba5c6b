#pragma once

#include <span>

#include "hone/solver/backends/detail/z3/library.h"

namespace hone::detail::z3 {

/// Translates a formula back. Throws `Unsupported` on floats, on an operator that core lacks, and on a free
/// variable that is not in the vocabulary.
Term read_term(Library& library, Z3_ast formula, std::span<const Term> vocabulary);

}  // namespace hone::detail::z3
