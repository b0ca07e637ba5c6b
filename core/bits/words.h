#pragma once

#include "hone/core/bits/aig.h"
#include "hone/core/number.h"
#include "hone/core/operators.h"

/// Circuits for the operators on bit-vectors. A word has its lowest bit first.
namespace hone::bits {

Lits constant_word(const Number& value, std::size_t width);
Number number_of(const std::vector<bool>& bits);

Lit equal(Aig& aig, const Lits& a, const Lits& b);
Lit below(Aig& aig, const Lits& a, const Lits& b);
Lits choose(Aig& aig, Lit condition, const Lits& then, const Lits& otherwise);

/// For an operator whose arguments are bit-vectors. A unary one ignores `b`. Throws `Unsupported` on a
/// conversion to another theory.
Lits apply(Aig& aig, Op op, Indices indices, const Lits& a, const Lits& b);

}  // namespace hone::bits
