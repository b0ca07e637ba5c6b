#pragma once

#include "hone/checkers/report.h"
#include "hone/formalisms/problem.h"
#include "hone/solver/solver.h"

namespace hone::cli {

/// What `hone check --html` writes: the source, and beside it the answer of each search.
std::string check_page(const Source& source, const Problem& problem, const ProblemReport& report,
                       const Statistics& stats);
std::string unanswered_page(const std::string& model, const Report& report);

}  // namespace hone::cli
