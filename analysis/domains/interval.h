#pragma once

#include <map>
#include <optional>
#include <set>

#include "hone/analysis/concepts.h"
#include "hone/analysis/domains/sorted_terms.h"
#include "hone/solver/optimiser.h"

namespace hone {

/// Bounds on the tracked integer and real variables. A solver finds the tightest bounds after a step,
/// whatever its operators; those of a real are rounded outwards to integers unless it has one value.
class IntervalDomain {
 public:
  /// Closed. A missing end is infinite.
  struct Interval {
    std::optional<Number> low;
    std::optional<Number> high;

    bool operator==(const Interval&) const = default;
  };
  using State = std::map<Term, Interval>;

  struct Prec {
    SortedTerms variables;
    /// Widening stops at these constants, which refinement takes from its hints.
    std::set<Number> thresholds;
    /// Integer bounds up to this size are not widened. It grows with each hint that relates variables.
    std::int64_t exact_up_to = 0;

    bool operator==(const Prec&) const = default;
  };

  explicit IntervalDomain(Backend& backend)
      : backend_(&backend), optimiser_(backend, Optimiser::Effort::Quick) {}

  static void init(const Prec& /*precision*/, Sink<State> out) { out({}); }
  void post(const State& state, const Relation& action, const Prec& precision, Sink<State> out);
  static bool leq(const State& state, const State& other);
  static State widen(const State& ancestor, State state, const Prec& precision);
  Term formula(const State& state) const;
  Prec refine(Prec precision, const Hint& hint) const;

 private:
  Backend* backend_;
  Optimiser optimiser_;
};

}  // namespace hone
