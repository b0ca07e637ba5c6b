#pragma once

#include <vector>

#include "hone/core/walk.h"

namespace hone::detail::smtlib {

/// Rewrites terms so that they mean in SMT-LIB what they mean in core, and remembers its results.
///
/// An operator whose result SMT-LIB leaves open gets a case for that result. An enumeration becomes `Int`.
/// A variable of it needs its `range`. An array may hold any integer instead, since only a quantifier could
/// constrain all its elements: one that is out of range is read as the first literal.
class StandardTerms {
 public:
  explicit StandardTerms(Context& ctx) : ctx_(&ctx) {}

  /// Throws `Unsupported` on an array whose indices are arrays with an enumeration.
  Sort sort(Sort original);
  /// From now on, `variable` is rewritten to a new one of this name.
  Term rename(Term variable, std::string name);
  Term operator()(Term term);
  /// What must hold of the rewritten variable.
  Term range(Term variable) { return in_range(results_.at(variable), ctx_->sort(variable)); }

 private:
  Term rewrite(Term term, std::vector<Term> arguments);
  Term in_range(Term rewritten, Sort original);
  Term element(Term array, Term index, Sort original);
  Term equal(Term a, Term b, Sort original);
  Term quantifier(Term original, std::vector<Term> arguments);

  Context* ctx_;
  TermMap<Term> results_;
};

}  // namespace hone::detail::smtlib
