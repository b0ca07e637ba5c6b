#pragma once

#include "hone/checkers/property/detail/call.h"
#include "hone/checkers/property/detail/compare.h"
#include "hone/checkers/property/detail/misfit.h"
#include "hone/checkers/property/detail/trial.h"
#include "hone/checkers/property/result.h"

/// The invariants on an output as a whole. A rule has `invariant()`, `Fits<Call>` and `check(call)`.
namespace hone::property::detail {

/// `function(output)` can be compared with an `Expected`.
template <class Function, class C, class Expected>
concept LeadsTo = std::invocable<Function&, const typename C::Output&> &&
                  !std::is_void_v<Returned<Function, typename C::Output>> &&
                  Comparable<Returned<Function, typename C::Output>, Expected>;

/// A NaN lies in no range, but correct code passes one on: `fabs(NAN)` is NaN.
bool passes_nan_on(const auto& call) { return holds_nan(call.output, false) && holds_nan(call.input, true); }

Outcome same_or_remark(const auto& call, const char* label, const auto& actual, const auto& expected) {
  if (same(actual, expected)) return Outcome::Held;
  call.remark = label + (" = " + show_guarded(actual));
  return Outcome::Broken;
}

struct NonNegative {
  static Invariant invariant() { return {Kind::NonNegative, "the output is at least 0"}; }
  template <class C>
  using Fits = Needs<Number<typename C::Output>, NonNegativeNeedsANumberOut>;

  static Outcome check(const auto& call) {
    return passes_nan_on(call) ? Outcome::Unchecked : held_if(at_most(0, call.output));
  }
};

template <class Lo, class Hi>
struct RangeBound {
  Lo lo;
  Hi hi;

  static Invariant invariant() { return {Kind::RangeBound, "the output lies in the stated range"}; }
  template <class C>
  using Fits = Needs<Number<typename C::Output> && Number<NumberFor<Lo, C>> && Number<NumberFor<Hi, C>>,
                     RangeBoundNeedsANumberOutAndNumbersAsEnds>;

  Outcome check(const auto& call) const {
    const auto least = number_for(lo, call.input);
    const auto most = number_for(hi, call.input);
    if (at_most(least, call.output) && at_most(call.output, most)) return Outcome::Held;
    if (passes_nan_on(call) || holds_nan(least, false) || holds_nan(most, false)) return Outcome::Unchecked;
    call.remark = "the range is [" + show(least) + ", " + show(most) + "]";
    return Outcome::Broken;
  }
};

struct Idempotent {
  static Invariant invariant() { return {Kind::Idempotent, "f(f(x)) equals f(x)"}; }
  template <class C>
  using Fits = Needs<LeadsTo<typename C::Function, C, typename C::Output>,
                     IdempotentNeedsAComparableOutputThatTheFunctionTakes>;

  static Outcome check(const auto& call) {
    return same_or_remark(call, "f(f(x))", call.again(), call.output);
  }
};

struct Involution {
  static Invariant invariant() { return {Kind::Involution, "f(f(x)) equals x"}; }
  template <class C>
  using Fits = Needs<LeadsTo<typename C::Function, C, typename C::Input>,
                     InvolutionNeedsAFunctionFromItsOutputBackToAComparableInput>;

  static Outcome check(const auto& call) { return same_or_remark(call, "f(f(x))", call.again(), call.input); }
};

template <class Decode>
struct RoundTrip {
  Decode decode;

  static Invariant invariant() { return {Kind::RoundTrip, "decode(f(x)) equals x"}; }
  template <class C>
  using Fits = Needs<LeadsTo<const Decode, C, typename C::Input>,
                     RoundTripNeedsADecoderFromTheOutputBackToAComparableInput>;

  Outcome check(const auto& call) const {
    return same_or_remark(call, "decode(f(x))", output_of(decode, call.output), call.input);
  }
};

struct Total {
  static Invariant invariant() { return {Kind::Total, "the function does not throw"}; }
  template <class C>
  using Fits = Fit;

  /// A call has an output only if it returned. `Evaluator` handles the rest.
  static Outcome check(const auto& /*call*/) { return Outcome::Held; }
};

}  // namespace hone::property::detail
