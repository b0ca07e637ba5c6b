#pragma once

#include "hone/checkers/output/json.h"
#include "hone/checkers/report.h"
#include "hone/formalisms/contracts/diagnostic.h"

/// SARIF 2.1.0, which editors and code hosts show beside the source.
namespace hone::cli::sarif {

/// Without an end, it is the start of something.
Json location_of(const c::SourcePosition& position);
Json message_of(const std::string& text);
/// The rules are ids with their descriptions. A `reason` says why the run has no results, or not all.
std::string log_of(std::span<const std::pair<const char*, const char*>> rules, Json results,
                   const std::string& reason);

/// A result for each property, with the trace of one that is violated; and one for each line that is not
/// reached.
std::string of_check(const ProblemReport& report, const std::string& model);

}  // namespace hone::cli::sarif
