#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "hone/analysis/concepts.h"
#include "hone/analysis/domains/sorted_terms.h"
#include "hone/solver/solver.h"

namespace hone {

namespace detail {
class PredicateTransfer;
}

enum class PredicateAbstraction : std::uint8_t {
  Cartesian,     ///< One successor: the predicates that must hold, and those that cannot.
  Boolean,       ///< One successor: the disjunction of every possible combination of predicates.
  BooleanSplit,  ///< One successor for each possible combination.
};

/// How the formula of a hint becomes predicates.
enum class PredicateSplit : std::uint8_t { Whole, Conjuncts, Atoms };

/// Predicate abstraction. Each action is asserted once, in a solver of its own, and states are assumptions.
/// Coverage is decided by literal subsets, without a solver.
class PredicateDomain {
 public:
  /// A conjunction of literals, in order.
  using Cube = std::vector<Term>;
  /// A disjunction; only `PredicateAbstraction::Boolean` makes one of several cubes.
  using State = std::vector<Cube>;
  using Prec = SortedTerms;

  explicit PredicateDomain(Backend& backend,
                           PredicateAbstraction abstraction = PredicateAbstraction::Cartesian,
                           PredicateSplit split = PredicateSplit::Conjuncts);
  ~PredicateDomain();
  PredicateDomain(PredicateDomain&& other) noexcept;

  static void init(const Prec& /*precision*/, Sink<State> out) { out({Cube()}); }
  void post(const State& state, const Relation& action, const Prec& precision, Sink<State> out);
  static bool leq(const State& state, const State& other);
  Term formula(const State& state) const;
  Prec refine(Prec precision, const Hint& hint) const;

 private:
  detail::PredicateTransfer& transfer_for(const Relation& action);

  Backend* backend_;
  PredicateAbstraction abstraction_;
  PredicateSplit split_;
  absl::flat_hash_map<const void*, std::unique_ptr<detail::PredicateTransfer>> transfers_;
};

}  // namespace hone
