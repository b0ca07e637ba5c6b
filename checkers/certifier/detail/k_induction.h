#pragma once

#include <vector>

#include "hone/checkers/certifier/detail/obligations.h"
#include "hone/core/encoding.h"
#include "hone/core/unfolding.h"

namespace hone::detail {

/// A model with a claim for each location, in the one shape that k-induction is checked on.
struct ClaimedAutomaton {
  std::vector<Variable> variables;
  std::vector<Unfolding::Step> steps;
  std::vector<Term> claims;
  LocationId initial = 0;
  Term at_start = kTrue;
  Term everywhere = kTrue;  ///< The steps keep it.
};

/// A step for each block. Blocks after which nothing is claimed any more are left out.
ClaimedAutomaton automaton_of(Context& ctx, const Program& program, const Regions& regions,
                              std::vector<Term> claims, const Budget& budget);
ClaimedAutomaton automaton_of(Context& ctx, const TransitionSystem& system, Term claim, const Budget& budget);

std::vector<Obligation> inductive_obligations(Context& ctx, const ClaimedAutomaton& automaton,
                                              Induction induction, const Budget& budget);

}  // namespace hone::detail
