#pragma once

#include <map>
#include <vector>

#include "hone/core/horn_system.h"
#include "hone/core/relation.h"
#include "hone/core/walk.h"

namespace hone::detail {

/// Normalised clauses, renamed for a solver that holds several of them: all clauses use the same variables
/// for the n-th application of a predicate in their bodies, and share no others. The queries derive one more
/// predicate, which has no parameters. Clauses and their variables keep their order.
class Rules {
 public:
  struct Rule {
    PredicateId head;
    std::vector<std::uint32_t> body;  ///< Places among the `occurrences`.
    Relation relation;  ///< From the variables of the occurrences to the parameters of the head.
    Term formula;       ///< The same as a formula.
  };
  struct Occurrence {
    PredicateId predicate;
    std::vector<Term> variables;
    Substitution from_parameters;
  };

  Rules(Context& ctx, const HornSystem& normalised);

  const HornSystem& system() const { return system_; }
  PredicateId query() const { return static_cast<PredicateId>(system_.predicates.size()); }
  std::span<const Term> parameters(PredicateId predicate) const;
  std::uint32_t size() const { return static_cast<std::uint32_t>(rules_.size()); }
  const Rule& operator[](std::uint32_t id) const { return rules_[id]; }
  Occurrence& occurrence(std::uint32_t place) { return occurrences_[place]; }
  /// The rules with this head.
  const std::vector<std::uint32_t>& deriving(PredicateId predicate) const { return deriving_[predicate]; }

 private:
  std::uint32_t place_of(Context& ctx, PredicateId predicate, std::size_t nth);

  HornSystem system_;
  std::vector<Rule> rules_;
  std::vector<Occurrence> occurrences_;
  std::map<std::pair<PredicateId, std::size_t>, std::uint32_t> places_;
  std::vector<std::vector<std::uint32_t>> deriving_;
};

/// A derivation without values: the last node is its root, and nodes may be shared.
struct Sketch {
  struct Node {
    std::uint32_t rule;
    std::vector<std::uint32_t> premises;
    Term state = kTrue;  ///< Over the parameters of the head.
  };
  std::vector<Node> nodes;
};

}  // namespace hone::detail
