#pragma once

#include "hone/checkers/portfolio/searcher.h"

namespace hone::detail {

/// Asks for a run through a line that none has come to yet, until a proof says that there is none.
ProblemReport::Lines find_unreached(Searcher& searcher, const Query& query);

}  // namespace hone::detail
