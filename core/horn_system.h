#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hone/core/ranking.h"
#include "hone/core/repetition.h"
#include "hone/core/value.h"
#include "hone/core/variable.h"

namespace hone {

using PredicateId = std::uint32_t;

/// Constrained Horn clauses. The system is safe if `false` cannot be derived, and if no endless chain of
/// facts, each the first premise of the next, uses accepting clauses for ever.
struct HornSystem {
  struct Predicate {
    std::string name;              ///< Unique within the system.
    std::vector<Term> parameters;  ///< Variables of its own, which its definition speaks of.
    Position origin = {};
  };
  struct Application {
    PredicateId predicate = 0;
    std::vector<Term> arguments;
  };
  /// For all `variables`: `body` and `constraint` imply `head`, or `false` if there is no head.
  struct Clause {
    std::vector<Term> variables;
    std::vector<Application> body;
    Term constraint;
    std::optional<Application> head;
    Position origin = {};
    bool accepting = false;

    bool is_accepting() const { return accepting && head && !body.empty(); }
  };

  /// A symbol of the input whose value a solution may choose.
  struct DeclaredConstant {
    std::string name;  ///< Empty for a result that the theory leaves open.
    Term term;         ///< One of the `constants`, or its value if no clause depends on it.
  };

  /// Evidence for `unsafe`: a derivation whose last step derives `false`.
  struct Counterexample {
    struct Step {
      std::uint32_t clause = 0;
      std::vector<Value> values;            ///< One for each variable of the clause.
      std::vector<std::uint32_t> premises;  ///< For each application in the body, an earlier step.

      bool operator==(const Step&) const = default;
    };
    std::vector<Value> constants;
    std::vector<Step> steps;
    /// In order, and apart. Each step in one has the step before it as its only premise. As a premise, the
    /// last written step stands for the last of all rounds.
    std::vector<Repetition> repetitions = {};

    bool operator==(const Counterexample&) const = default;
  };
  /// Evidence for `safe`: for each predicate, a formula over its parameters and the constants.
  struct Invariant {
    std::vector<Term> definitions;
    /// With accepting clauses, the predicates are those of `with_ranks(ctx, system, *ranking)`.
    std::optional<Ranking> ranking = {};
  };

  std::vector<Predicate> predicates;
  std::vector<Clause> clauses;
  /// Symbols with one arbitrary value for a whole derivation, such as the result of dividing by zero.
  std::vector<Variable> constants;
  /// A derivation refutes the system only if there is one like it whatever values these have.
  std::vector<DeclaredConstant> declared_constants = {};
};

}  // namespace hone
