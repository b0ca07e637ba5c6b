#pragma once

#include <string>

#include <absl/functional/function_ref.h>

#include "hone/core/linear.h"
#include "hone/core/ranking.h"

namespace hone::detail::evidence {

/// A rank as a sum. A word in it stands for the number that it was widened from.
LinearSum rank_as_sum(const Context& ctx, Term rank);

/// Such as `n - i + 1`. `text_of` writes a summand.
std::string sum_text(const LinearSum& sum, absl::FunctionRef<std::string(Term)> text_of);

/// Such as "`n - i` falls and stays at least 0".
std::string why_it_ends(const Context& ctx, const Ranking::Point& point,
                        absl::FunctionRef<std::string(Term)> text_of);

}  // namespace hone::detail::evidence
