#pragma once

#include <string>

#include "hone/checkers/output/exit_status.h"
#include "hone/checkers/portfolio/options/settings.h"
#include "hone/checkers/verifier.h"

namespace hone::cli {

/// The version of the JSON that `check` and `validate` print.
inline constexpr int kReportVersion = 1;

ExitStatus exit_status(Verdict verdict);
ExitStatus exit_status(std::span<const PropertyReport> properties);

std::string stats_text(const Statistics& stats);
/// A competition's name for what its trace violates, or empty.
std::string violated_part(const PropertyReport& found);
std::string notes_text(std::span<const std::string> notes);

/// `unsafe` always has a trace and `safe` never, so a question for which a trace is good news has other
/// words.
std::string verdict_word(std::span<const PropertyReport> reports);
/// Each search that settled some of a query's properties, traces first: the first of those, and a title.
std::vector<std::pair<const PropertyReport*, std::string>> searches_of(
    std::span<const PropertyReport> reports);
/// What a reader of the verdict should also know.
std::vector<std::string> notes_on(const Problem& problem, const PropertyReport& found);

/// What `hone check` prints.
std::string format_report(Context& ctx, const Settings& settings, const Problem& problem,
                          const ProblemReport& report, const Statistics& stats);
/// The same if no property has been read or checked.
std::string format_unanswered(const Settings& settings, const Report& report, const Statistics& stats);

/// The object of `--json`.
std::string report_json(const Problem& problem, const ProblemReport& report, const Statistics& stats);

}  // namespace hone::cli
