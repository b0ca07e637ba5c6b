#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "hone/solver/solver.h"

namespace hone {

/// How far a term's values go in one direction.
struct Optimum {
  enum class Kind : std::uint8_t {
    Infeasible,  ///< The formula has no model.
    Attained,    ///< Some model has `value`, and none goes beyond it.
    Approached,  ///< Models come arbitrarily close to `value`, but none reaches it.
    Bounded,     ///< No model goes beyond `value`, but the solver cannot tell whether the bound is tight.
    Unbounded,
    Unknown,
  };

  Kind kind = Kind::Unknown;
  Number value = {};

  /// Whether `value` is a bound.
  bool is_bound() const {
    return kind == Kind::Attained || kind == Kind::Approached || kind == Kind::Bounded;
  }
  bool operator==(const Optimum&) const = default;
};

/// Maximises and minimises integers, reals and bit-vectors under a formula, with any back end.
///
/// Model-based projection turns each model into a whole interval of values, and the next model must lie
/// beyond that interval. This settles linear arithmetic. Where it is slow or does not apply, bisection takes
/// over. Questions in a row about one formula share the solver's work. After `Interrupted`, ask again.
class Optimiser {
 public:
  /// It matters only where projection does not settle the question.
  enum class Effort : std::uint8_t {
    Exact,  ///< Bisect reals finely, and try to prove that a bound is tight or that there is none.
    Quick,  ///< Bisect reals to the nearest integer, and settle for `Bounded` or `Unknown`.
  };
  enum class Bits : std::uint8_t { Unsigned, Signed };

  /// The back end must outlive it.
  explicit Optimiser(Backend& backend, Effort effort = Effort::Exact) : backend_(&backend), effort_(effort) {}

  /// Whether the formula has a model.
  Answer check(Term formula);
  /// `bits` says how to read a bit-vector. Throws `SortError` on an objective that is no number or
  /// bit-vector.
  Optimum maximise(Term formula, Term objective, Bits bits = Bits::Unsigned) {
    return optimise(formula, objective, bits, false);
  }
  Optimum minimise(Term formula, Term objective, Bits bits = Bits::Unsigned) {
    return optimise(formula, objective, bits, true);
  }

 private:
  Optimum optimise(Term formula, Term objective, Bits bits, bool downwards);
  Optimum optimise_bits(Term objective, Bits bits, bool downwards);
  void assume(Term formula);

  Backend* backend_;
  Effort effort_;
  std::unique_ptr<Solver> solver_;
  Term formula_ = kTrue;  // What the solver holds, in its one scope.
  std::optional<Answer> answer_;
  // They stand for every objective in turn, so that questions share their terms.
  std::optional<Term> integer_height_;
  std::optional<Term> real_height_;
};

}  // namespace hone
