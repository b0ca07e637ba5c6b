#pragma once

#include "hone/checkers/portfolio/searcher.h"

/// The questions that a decision diagram of all reachable states answers.
namespace hone::detail {

/// A state of a program is a location with the values of all its variables. Throws `Unsupported` on other
/// forms.
TransitionSystem with_all_states(Session& session, const Form& form);

/// For a query of CTL: the one whose form is a transition system with that formula, which its evidence is
/// for.
SharedQuery with_ctl_form(Session& session, const SharedQuery& query);

void decide_ctl(Searcher& searcher, const SharedQuery& query, PropertyReport& found);

}  // namespace hone::detail
