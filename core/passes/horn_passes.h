#pragma once

#include "hone/core/budget.h"
#include "hone/core/context.h"
#include "hone/core/horn_system.h"
#include "hone/core/passes/pass.h"

namespace hone {

/// Passes from Horn clauses to simpler ones. Predicates keep their ids: one that goes away keeps no clause
/// and no parameter. Their lifts take no derivation with repetitions.
using HornPass = Transformed<HornSystem, HornSystem>;

/// Makes the arguments in each body distinct variables, simplifies the clauses and eliminates the variables
/// that they define. The system's constants become arguments. All other passes need and keep this shape.
HornPass normalise(Context& ctx, const HornSystem& system, const Budget& budget);

/// Drops the predicates that no query depends on.
HornPass slice(Context& ctx, const HornSystem& system, const Budget& budget);

/// Drops the arguments that are always one constant or always equal to an earlier one, and the predicates and
/// clauses that this shows to derive nothing.
HornPass propagate_constants(Context& ctx, const HornSystem& system, const Budget& budget);

/// Drops the arguments that no constraint can come to depend on.
HornPass drop_unused_arguments(Context& ctx, const HornSystem& system, const Budget& budget);

/// Replaces some predicates, of which none depends directly on itself or another, by their definitions. It
/// chooses those for which the clauses grow little.
HornPass inline_predicates(Context& ctx, const HornSystem& system, const Budget& budget);

/// Joins the clauses that have the same predicates in body and head. Loops stay apart.
HornPass merge_parallel_clauses(Context& ctx, const HornSystem& system, const Budget& budget);

/// Makes facts of the queries and queries of the facts. Throws `Unsupported` on a non-linear clause.
HornPass reverse(Context& ctx, const HornSystem& system, const Budget& budget);

/// Adds to each clause what `known`, which all derivable facts satisfy, says about its body.
HornPass assume_invariant(Context& ctx, const HornSystem& system, const HornSystem::Invariant& known,
                          const Budget& budget);

enum class Simplification : std::uint8_t {
  None,       ///< Only `normalise`.
  Arguments,  ///< Also slicing, constant propagation and unused arguments.
  Inlining,   ///< Also inlining and merging, as long as they make progress.
};
HornPass simplify(Context& ctx, const HornSystem& system, Simplification level, const Budget& budget);

/// Whether no body has more than one application.
bool is_linear(const HornSystem& system);

/// Throws `Unsupported` otherwise.
void require_linear(const HornSystem& system);

}  // namespace hone
