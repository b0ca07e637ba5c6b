#pragma once

#include <algorithm>
#include <optional>
#include <ostream>

#include "hone/checkers/property/result.h"

/// GoogleTest matchers for a `Result`. GoogleTest knows a matcher by its members, so nothing of it is
/// included.
namespace hone::property {
namespace detail {

// NOLINTBEGIN(readability-identifier-naming): GoogleTest fixes these names.
struct ResultMatcher {
  using is_gtest_matcher = void;
  std::optional<Kind> violated;

  /// GoogleTest prints the result itself, which leaves nothing to explain.
  template <class Input>
  bool MatchAndExplain(const Result<Input>& result, std::ostream* /*explanation*/) const {
    if (!violated) return result.ok();
    return std::ranges::any_of(result.violations, [&](const Violation<Input>& violation) {
      return violation.kind == *violated && !violation.check_threw;
    });
  }

  void DescribeTo(std::ostream* out) const {
    if (violated) {
      *out << "violates \"" << name(*violated) << '"';
    } else {
      *out << "every invariant is checked, and holds";
    }
  }

  void DescribeNegationTo(std::ostream* out) const {
    if (violated) {
      *out << "does not violate \"" << name(*violated) << '"';
    } else {
      *out << "some invariant is violated, or not checked";
    }
  }
};
// NOLINTEND(readability-identifier-naming)

}  // namespace detail

/// `EXPECT_THAT(check(checks), holds())` passes if the result is ok.
inline auto holds() { return detail::ResultMatcher{}; }

/// Passes if an invariant of this kind is violated. A check that threw does not count.
inline auto violates(Kind kind) { return detail::ResultMatcher{kind}; }

}  // namespace hone::property
