#pragma once

#include <functional>

#include "hone/core/budget.h"
#include "hone/core/evaluator.h"
#include "hone/core/relation.h"

namespace hone::mdd {

/// All values of `unknowns` that satisfy a formula in which no other variable occurs. Throws `Unsupported` if
/// they are too many.
using AllSolutions =
    std::function<std::vector<std::vector<Value>>(Term formula, std::span<const Term> unknowns)>;

/// A part of a step that shares no variable and no local with the other parts.
struct Cluster {
  struct Move {
    std::vector<Value> after;
    std::vector<Value> choices;
  };

  /// From these values of its variables. It tries each choice if there are few, and otherwise asks `solve`.
  /// Throws `Unsupported` if that is null.
  std::vector<Move> moves(Context& ctx, std::span<const Value> before, const AllSolutions& solve) const;

  std::vector<Term> variables;
  std::vector<Term> locals;
  std::vector<Term> guards;
  TermMap<Term> updates;
};

struct Clusters {
  /// Splits a step. Each part has one variable, except that the first is all the rest.
  Clusters(Context& ctx, const Relation& step);

  std::vector<Cluster> parts;
  TermMap<Term> definitions;  ///< Of the locals that the guard equates with a term over the state.
};

}  // namespace hone::mdd
