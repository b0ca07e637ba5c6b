#pragma once

#include <vector>

#include "hone/core/statement.h"
#include "hone/formalisms/tchecker/detail/arithmetic.h"
#include "hone/formalisms/tchecker/detail/language.h"

namespace hone::detail::tchecker {

/// A clock that the data selects. The conditions exclude each other; none holds after a fault.
struct ClockCase {
  Term condition;
  Term clock;
};
using ClockCases = std::vector<ClockCase>;

/// `added - subtracted + offset`. A side without cases has no clock.
struct ClockSum {
  Integer offset;
  ClockCases added = {};
  ClockCases subtracted = {};

  bool has_clocks() const { return !added.empty() || !subtracted.empty(); }
};

/// Builds the comparisons and assignments of clocks that a network allows. `at` is where to report others.
class Clocks {
 public:
  /// For one comparison or assignment.
  static constexpr std::size_t kMaxCases = 4096;

  explicit Clocks(Context& ctx) : ctx_(&ctx), arithmetic_(ctx) {}

  ClockSum sum(ClockSum a, ClockSum b, const Token& at) const;
  ClockSum difference(ClockSum a, ClockSum b, const Token& at) const;
  /// `relation` is one of the six comparisons. Neither side needs to have a clock.
  Term compare(Shape relation, const ClockSum& a, const ClockSum& b, const Token& at) const;
  Stmt assign(const ClockCases& target, const ClockSum& value, const Token& at) const;

 private:
  Term compare_integers(Shape relation, const Integer& a, const Integer& b) const;
  Term compare_reals(Shape relation, Term a, Term b) const;
  Term real(const Integer& value, const Token& at) const;

  Context* ctx_;
  Arithmetic arithmetic_;
};

}  // namespace hone::detail::tchecker
