#pragma once

#include <span>
#include <vector>

#include "hone/core/evaluator.h"

/// Model-based projection. Every function here takes a model in which the given formulas hold.
namespace hone {

/// Literals that hold in the model and together imply the formulas. They contain no `ite`, and no
/// numeric disequality.
std::vector<Term> implicant(Context& ctx, std::span<const Term> formulas, Evaluator& model);

/// Literals over the variables to `keep` that hold in the model and imply that the formulas can be
/// satisfied. In linear arithmetic, with `div` and `mod` by constants, finitely many results cover all
/// models. Elsewhere a variable that no equation defines is fixed to its value.
std::vector<Term> project(Context& ctx, std::span<const Term> formulas, const TermSet& keep,
                          Evaluator& model);

/// The cube with each linear equation as two bounds. Half of one often suffices, and makes a more general
/// lemma.
std::vector<Term> as_bounds(Context& ctx, std::span<const Term> cube);

}  // namespace hone
