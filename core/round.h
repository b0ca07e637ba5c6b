#pragma once

#include <span>

#include "hone/core/evaluator.h"
#include "hone/core/horn_system.h"
#include "hone/core/program.h"

namespace hone {

/// The very path that some steps of a counterexample take, as one relation.
struct Round {
  std::vector<Term> state;
  Relation relation;
  Valuation values;  ///< Of the state before it, and of its locals.

  /// The relation in which each local has its value.
  Relation with_same_choices(Context& ctx) const;
};

/// The steps of a lasso from `loop_from` on. Throws `std::invalid_argument` unless they can be taken.
Round round_of(Context& ctx, const Program& program, const Run& lasso);

/// The steps lead from a fact about `from` with these arguments back to that predicate, each through its
/// first premise. Of the other premises it knows nothing.
Round round_of(Context& ctx, const HornSystem& system, std::span<const Value> arguments,
               std::span<const HornSystem::Counterexample::Step> steps);

}  // namespace hone
