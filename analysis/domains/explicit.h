#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "hone/analysis/concepts.h"
#include "hone/analysis/domains/sorted_terms.h"
#include "hone/solver/solver.h"

namespace hone {

namespace detail {
class SuccessorValues;
}

/// Knows the value of each tracked variable, or nothing about it.
///
/// A step is first simplified under the known values. If that settles it, no solver runs. Otherwise its
/// successors are enumerated, and while there are too many, the variable with the most values is dropped.
class ExplicitDomain {
 public:
  /// (variable, constant) pairs, by variable.
  using State = std::vector<std::pair<Term, Term>>;
  /// The tracked variables.
  using Prec = SortedTerms;

  struct Options {
    /// The most successors of one state by one action; 0 means no limit.
    std::size_t max_successors = 256;
    /// If set, refinement adds only the variables that it accepts.
    std::function<bool(Term)> may_track = nullptr;
  };

  explicit ExplicitDomain(Backend& backend) : ExplicitDomain(backend, Options()) {}
  ExplicitDomain(Backend& backend, Options options);

  static void init(const Prec& /*precision*/, Sink<State> out) { out({}); }
  void post(const State& state, const Relation& action, const Prec& precision, Sink<State> out);
  static bool leq(const State& state, const State& other);
  Term formula(const State& state) const;
  Prec refine(Prec precision, const Hint& hint) const;

  std::size_t shape(const State& state);
  std::size_t key(const State& state, std::size_t shape) const;

 private:
  Backend* backend_;
  Options options_;
  std::shared_ptr<detail::SuccessorValues> values_;
  absl::flat_hash_map<std::vector<Term>, std::size_t> shape_ids_;
  std::vector<std::vector<Term>> shapes_;
  std::uint64_t* solver_free_;
};

}  // namespace hone
