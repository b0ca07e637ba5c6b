#pragma once

#include "hone/core/linear.h"
#include "hone/formalisms/c/lowered.h"
#include "hone/formalisms/evidence/commentary.h"

/// Proofs of termination, in the terms of the C program.
namespace hone::c::detail {

struct Ending {
  EdgeId round;  ///< The accepting edge, whose step names the loop.
  Ranking::Point point;
};

/// None unless the proof has a ranking.
std::vector<Ending> endings_of(const Lowered& lowered, const Form& form, const Evidence& proof);

Commentary explain_endings(const Context& ctx, const Lowered& lowered, const Form& form,
                           const Evidence& proof);

/// That one of the ranks is lower than at any earlier visit, with `\at(x, AnyPrev)` for the earlier values.
/// Nothing unless they speak only of integer variables that are `in_scope`.
std::optional<std::string> transition_invariant(const Context& ctx, const Lowered& lowered,
                                                const Ranking::Point& point,
                                                const std::function<bool(const Lowered::Object&)>& in_scope);

}  // namespace hone::c::detail
