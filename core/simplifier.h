#pragma once

#include <span>

#include "hone/core/context.h"
#include "hone/core/walk.h"

namespace hone {

/// Rewrites terms to equivalent, smaller ones, and remembers its results. Linear comparisons get a
/// normal form, so `x < y + 1` and `not (y < x)` become one term. Certification never relies on it.
class Simplifier {
 public:
  /// Puts the `replacements`, which must be simplified already, in place of their keys as it goes.
  explicit Simplifier(Context& ctx, TermMap<Term> replacements = {})
      : ctx_(&ctx), results_(std::move(replacements)) {}

  Term operator()(Term term);

 private:
  std::optional<Term> known(Term term) const;

  Context* ctx_;
  TermMap<Term> results_;
};

inline Term simplify(Context& ctx, Term term) { return Simplifier(ctx)(term); }

}  // namespace hone
