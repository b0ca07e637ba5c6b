#pragma once

#include "hone/formalisms/evidence/detail/story.h"

/// The evidence of a timed network, for people.
namespace hone::detail::evidence {

/// A last delay that is not zero is a step of its own.
Story tell_timed_run(const Context& ctx, const TimedNetwork& network,
                     const TimedNetwork::Counterexample& run);

/// The number of zones, and the first few.
std::string explain_zones(const Context& ctx, const TimedNetwork& network,
                          const TimedNetwork::Invariant& zones);

/// A line if `safe` could be misread, as for a query that asks for a witness; else nothing.
std::string conclusion_of_proof(const TimedNetwork& network);

}  // namespace hone::detail::evidence
