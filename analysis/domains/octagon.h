#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>

#include "hone/analysis/concepts.h"
#include "hone/solver/optimiser.h"

namespace hone {

/// Bounds on the tracked integer and real variables, and on the sums and differences of the pairs of one sort
/// that a hint has mentioned together. A solver finds the tightest bounds after a step, whatever its
/// operators, so no closure is computed. Bounds are exact rationals, and those of reals may be strict.
class OctagonDomain {
 public:
  /// `sign * variable + other_sign * other`, with `variable < other`. For one variable, `other_sign` is 0 and
  /// `other` is `variable`.
  struct Direction {
    Term variable;
    Term other;
    int sign = 1;
    int other_sign = 0;

    Direction opposite() const { return {variable, other, -sign, -other_sign}; }
    auto operator<=>(const Direction&) const = default;
  };
  /// An upper bound. The lesser of two is the tighter.
  struct Bound {
    Number value;
    bool is_closed = true;

    auto operator<=>(const Bound&) const = default;
  };
  /// A direction that is missing has no bound.
  using State = std::map<Direction, Bound>;

  struct Prec {
    /// The tracked directions, each with the bounds at which widening stops: 0, and those that hints have
    /// named.
    std::map<Direction, std::set<Bound>> thresholds;
    /// Integer bounds up to this size are not widened. It grows with each hint that no octagon expresses.
    std::int64_t exact_up_to = 0;

    bool operator==(const Prec&) const = default;
  };

  explicit OctagonDomain(Backend& backend)
      : ctx_(&backend.ctx()), optimiser_(backend, Optimiser::Effort::Quick) {}

  static void init(const Prec& /*precision*/, Sink<State> out) { out({}); }
  void post(const State& state, const Relation& action, const Prec& precision, Sink<State> out);
  static bool leq(const State& state, const State& other);
  static State widen(const State& ancestor, const State& state, const Prec& precision);
  /// Always joins, by the weaker bound in each direction.
  static std::optional<State> merge(const State& state, const State& other, const Prec& precision);
  Term formula(const State& state) const;
  Prec refine(Prec precision, const Hint& hint) const;

 private:
  Context* ctx_;
  Optimiser optimiser_;
};

}  // namespace hone
