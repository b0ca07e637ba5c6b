#pragma once

#include "hone/checkers/portfolio/searcher.h"

namespace hone::detail {

/// Judges evidence that was made for another lowering, by making evidence for this one from it. Only what the
/// certifier accepts for the query is accepted.
Certification carry_over(Searcher& searcher, const Query& query, const OutdatedEvidence& stored);

}  // namespace hone::detail
