#pragma once

#include "hone/checkers/portfolio/searcher.h"

/// The questions that a decision diagram of all reachable states answers.
namespace hone::detail {

/// A state of a program is a location with the values of all its variables. Throws `Unsupported` on other
/// forms.
TransitionSystem with_all_states(Session& session, const Form& form);

/// The answer has no evidence.
void decide_ctl(Searcher& searcher, const Query& query, PropertyReport& found);

}  // namespace hone::detail
