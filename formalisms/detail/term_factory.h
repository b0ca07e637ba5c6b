#pragma once

#include <initializer_list>
#include <span>
#include <vector>

#include "hone/core/context.h"
#include "hone/core/unspecified.h"

namespace hone::detail {

/// What the input languages share beyond core's operators. Ill-sorted operands throw `SortError`.
class TermFactory {
 public:
  /// What division by zero and its like give.
  enum class OpenResults : std::uint8_t { Arbitrary, AsInCore };

  explicit TermFactory(Context& ctx, OpenResults open_results = OpenResults::Arbitrary)
      : ctx_(&ctx), open_results_(open_results), unspecified_(ctx) {}

  Context& ctx() const { return *ctx_; }
  OpenResults open_results() const { return open_results_; }
  /// The model must hold these and never assign them.
  const std::vector<Variable>& unspecified() const { return unspecified_.variables(); }

  /// Folds only `-1` and `1/3`, which is how such literals are spelt.
  Term make(Op op, std::span<const Term> operands, Indices indices = {});
  Term make(Op op, std::initializer_list<Term> operands, Indices indices = {}) {
    return make(op, std::span(operands.begin(), operands.size()), indices);
  }

  /// An integer as a real, if that is `wanted`; any other term as it is.
  Term promote(Term term, Sort wanted);
  /// Promotes the integers if there is a real among the terms.
  void promote_alike(std::span<Term> terms);

  /// `mod` with the sign of the divisor.
  Term remainder(Term dividend, Term divisor);
  Term rotate_left(Term bits, Term amount) { return rotate(bits, amount, Op::BvShl, Op::BvLshr); }
  Term rotate_right(Term bits, Term amount) { return rotate(bits, amount, Op::BvLshr, Op::BvShl); }
  /// The float with the given fields, which are bit-vectors.
  Term float_of_fields(Term sign, Term exponent, Term fraction);

 private:
  Term rotate(Term bits, Term amount, Op shift, Op shift_back);

  Context* ctx_;
  OpenResults open_results_;
  UnspecifiedResults unspecified_;
};

}  // namespace hone::detail
