#pragma once

#include <map>

#include <absl/functional/function_ref.h>

#include "hone/core/run.h"
#include "hone/core/symex/execution.h"

namespace hone::symex {

/// Values for the unknowns of an execution, and what its nodes then really are.
class Model {
 public:
  /// The bits that a solver has for a node, as a constant of the given graph.
  using Guess = absl::FunctionRef<Id(Id node, Dag& constants)>;

  /// All unknowns are 0.
  explicit Model(const Dag& dag) : dag_(&dag) {}
  /// Of reads that a guess puts at one index, the first says what the element is.
  Model(const Dag& dag, std::span<const Id> unknowns, Guess guess);

  Number number(Id node) { return constants_.number(evaluate(node)); }
  bool holds(Id formula) { return evaluate(formula) == kYes; }
  /// Of a variable or a local that had no value. Zero if nothing has needed it.
  Value value(Sort sort, std::optional<Ref> unknown);
  /// The run into the first failure that happens; nothing if none does.
  std::optional<Run> failing_run(const Context& ctx, const Program& program, const Execution& execution);

 private:
  Id evaluate(Id node);
  Id compute(Id node);

  const Dag* dag_;
  Dag constants_;
  std::vector<Id> values_;  // Among the constants.
  std::map<ArrayId, std::map<Id, Id>> arrays_;
};

}  // namespace hone::symex
