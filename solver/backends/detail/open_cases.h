#pragma once

#include <optional>

#include "hone/core/context.h"

namespace hone::detail {

/// Where SMT-LIB leaves the result of an application open, and the result that core gives it there.
/// Neither term contains the application.
struct OpenCase {
  Term condition;
  Term result;
};

std::optional<OpenCase> open_case(Context& ctx, Term application);

/// The value of a constant, or of a spelling of one such as `-(1 / 3)`.
std::optional<Number> numeral(const Context& ctx, Term term, int depth = 4);

/// Whether `term` is an integer or real division whose divisor is not a non-zero constant.
bool may_divide_by_zero(const Context& ctx, Term term);

}  // namespace hone::detail
