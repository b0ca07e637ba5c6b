#pragma once

#include "hone/checkers/portfolio/searcher.h"

namespace hone::detail {

/// Answers what it can of the queries that share a Petri net, by searches that serve them all at once. It
/// leaves some of the time for a race on each of the rest.
void survey_nets(Searcher& searcher, const Problem& problem, std::span<PropertyReport> reports);

}  // namespace hone::detail
