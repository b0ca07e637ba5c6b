#pragma once

#include "hone/core/interpreter.h"
#include "hone/core/mdd/space.h"

namespace hone::detail {

/// Judges a set of states that is given as a decision diagram. One set can serve many properties. Its
/// functions throw `Unsupported` where a step has too many choices.
class DiagramChecker {
 public:
  /// Null if the formula is no diagram. The system must outlive the checker.
  static std::unique_ptr<DiagramChecker> of(Context& ctx, const TransitionSystem& system, Term formula,
                                            const Budget& budget, mdd::AllSolutions solve = nullptr);

  /// Why the set is no inductive invariant. The others say nothing about the system unless it is one.
  Fault fault();
  bool excludes(Term bad) { return space_.where(inside_, bad).is_empty(); }
  /// The number of its states. Nothing if one of them cannot be reached.
  std::optional<Number> exact_count();
  /// Whether each initial state satisfies the formula.
  bool satisfies(const Temporal& ctl);

  DiagramChecker(Context& ctx, const TransitionSystem& system, Term formula, std::vector<Term> order,
                 const Budget& budget, mdd::AllSolutions solve);

 private:
  mdd::Set staying_in(mdd::Set states);

  mdd::Space space_;
  mdd::Set initial_;
  mdd::Set inside_;
};

}  // namespace hone::detail
