#pragma once

#include <functional>

#include "hone/core/context.h"
#include "hone/core/walk.h"

namespace hone {

/// Values of variables.
using Valuation = TermMap<Value>;

/// Evaluates terms exactly and without a solver, under one assignment. It remembers its results.
/// A quantifier is evaluated by trying up to 2^16 values, or for one integer each value at which its body can
/// change. Past that it throws `Unsupported`.
class Evaluator {
 public:
  /// `lookup` is asked once for each free variable that is met.
  Evaluator(const Context& ctx, std::function<Value(Term)> lookup) : ctx_(&ctx), lookup_(std::move(lookup)) {}
  /// The valuation must outlive the evaluator. A variable that it lacks throws `std::out_of_range`.
  Evaluator(const Context& ctx, const Valuation& valuation);
  Evaluator(const Context& ctx, Valuation&& valuation) = delete;
  /// The same, but a variable that the valuation lacks is zero.
  static Evaluator with_zeros(const Context& ctx, const Valuation& valuation);

  Value operator()(Term term);
  /// Nothing where that would throw `Unsupported`.
  std::optional<Value> try_evaluate(Term term);
  bool holds(Term formula) { return (*this)(formula).is_true(); }

 private:
  bool quantifier_holds(Term quantifier, std::size_t first_binder, Valuation& bound);

  const Context* ctx_;
  std::function<Value(Term)> lookup_;
  TermMap<Value> results_;
};

/// The value of `term`'s operator on the given values of its arguments.
Value apply_operator(const Context& ctx, Term term, std::span<const Value> arguments);

}  // namespace hone
