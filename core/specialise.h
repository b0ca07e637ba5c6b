#pragma once

#include <optional>
#include <vector>

#include "hone/core/evaluator.h"
#include "hone/core/relation.h"

namespace hone {

/// If `literal` says that a variable for which `eligible` holds equals a term without it: that pair.
std::optional<Update> as_definition(Context& ctx, Term literal, const std::function<bool(Term)>& eligible);

/// Simplifies `terms`, of which the first is a guard, with the `known` values put in, and eliminates the
/// `locals` that the guard defines. Returns their definitions, as `Specialised` holds them.
std::vector<Update> eliminate_defined(Context& ctx, std::vector<Term>& terms, std::span<const Term> locals,
                                      TermMap<Term> known = {});

/// A relation that is equivalent to another, and the way back to the other's locals.
struct Specialised {
  Relation relation;
  /// For each local that was eliminated, its value in terms of the state and of later or kept locals.
  std::vector<Update> definitions;

  /// Adds the eliminated locals to values for the state and the kept locals.
  void restore(const Context& ctx, Valuation& values) const;
};

/// Simplifies a relation for states in which the `known` variables have the given (constant) values, and
/// eliminates the locals that its guard defines. A step that is deterministic there loses all its locals,
/// unless that takes a solver to see.
Specialised specialise(Context& ctx, const Relation& relation, TermMap<Term> known = {});

/// The statement optimiser: `specialise` for the values that the conjuncts of `state` spell out. The result
/// has the same successors from every state that satisfies `state`.
Relation specialise_under(Context& ctx, const Relation& relation, Term state);

}  // namespace hone
