#pragma once

#include "hone/core/bits/aig.h"
#include "hone/core/symex/dag.h"

namespace hone::symex {

/// The circuit of an operator on floats, whose NaN is the evaluator's. A unary one ignores `b`. Throws
/// `Unsupported` on the remainder, the minimum and the maximum.
bits::Lits float_circuit(bits::Aig& aig, Op op, const Signature& signature, const bits::Lits& a,
                         const bits::Lits& b);

}  // namespace hone::symex
