#pragma once

#include <functional>
#include <optional>
#include <utility>

#include "hone/core/term.h"

namespace hone {

/// How a lift calls a solver. For two contradictory formulas: one over their common variables that the
/// first implies and the second contradicts, if it can be found.
using Interpolate = std::function<std::optional<Term>(Term, Term)>;

/// Maps evidence about the result of a pass back to its input. It owns what it needs of both, but refers
/// to the context and budget that the pass was given.
template <class From, class To>
struct Lift {
  std::function<typename From::Counterexample(const typename To::Counterexample&)> counterexample;
  std::function<typename From::Invariant(const typename To::Invariant&, const Interpolate&)> invariant;
};

/// What a pass returns: a form with the same verdict, and the way back.
template <class From, class To>
struct Transformed {
  To form;
  Lift<From, To> lift;

  /// Applies another pass, a function of `form`, and composes the lifts.
  template <class Pass>
  auto then(Pass pass) const {
    auto next = pass(form);
    return Transformed<From, decltype(next.form)>{
        std::move(next.form),
        {[outer = lift.counterexample, inner = next.lift.counterexample](const auto& found) {
           return outer(inner(found));
         },
         [outer = lift.invariant, inner = next.lift.invariant](const auto& found,
                                                               const Interpolate& interpolate) {
           return outer(inner(found, interpolate), interpolate);
         }}};
  }
};

/// The pass that changes nothing.
template <class Form>
Transformed<Form, Form> unchanged(Form form) {
  return {std::move(form),
          {[](const typename Form::Counterexample& found) { return found; },
           [](const typename Form::Invariant& found, const Interpolate& /*interpolate*/) { return found; }}};
}

}  // namespace hone
