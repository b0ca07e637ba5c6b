#pragma once

#include "hone/checkers/cli/report_format.h"
#include "hone/checkers/options/settings.h"
#include "hone/formalisms/source.h"

/// The output and the evidence file of a check with several queries, made of those of each query.
namespace hone::cli {

/// What became of one query.
struct QueryOutcome {
  std::string query;
  ExitStatus status;
  std::string output;         ///< What would be printed for it alone.
  std::string evidence = {};  ///< Its evidence file, if it has one.
};

/// Violated if any is, or else bad input if any is, or else undecided if any is.
ExitStatus overall_status(std::span<const QueryOutcome> outcomes);
std::string format_reports(const Settings& settings, std::span<const QueryOutcome> outcomes,
                           const Statistics& stats);
std::string format_validations(const Settings& settings, std::span<const QueryOutcome> outcomes);

std::string join_evidence(std::span<const QueryOutcome> outcomes);
/// The evidence file of each query, or nothing. Throws `InputError`, and `EvidenceMismatch` if the count
/// differs.
std::vector<std::optional<Source>> split_evidence(const Source& file, std::size_t queries);

/// Checks what `read` gives. Evidence that does not speak of the model is rejected.
QueryOutcome validated(Session& session, const Options& options, const std::string& query,
                       const std::function<std::pair<Form, Evidence>()>& read);

}  // namespace hone::cli
