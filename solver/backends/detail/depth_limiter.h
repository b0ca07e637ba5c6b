#pragma once

#include "hone/solver/backends/detail/theories.h"

namespace hone::detail {

/// Names the subterms of deep formulas by new variables. cvc5 overflows the stack on a long chain of
/// applications, and Z3 takes quadratic time to build one, as their hashes collide. cvc5 also flattens nested
/// sums without their sharing, and heeds no time limit meanwhile.
class DepthLimiter {
 public:
  DepthLimiter(Context& ctx, TheoryScanner& scanner) : ctx_(&ctx), scanner_(&scanner) {}

  /// A formula to assert in place of this one. Throws `Unsupported` if it is deep in bound variables.
  Term operator()(Term formula);

 private:
  Term name_for(Term term);

  Context* ctx_;
  TheoryScanner* scanner_;
  TermMap<Term> names_;
};

}  // namespace hone::detail
