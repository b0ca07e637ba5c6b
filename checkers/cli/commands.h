#pragma once

#include <string>

#include "hone/checkers/cli/report_format.h"

namespace hone::cli {

ExitStatus check(Options options);
ExitStatus count_states(const Options& options);
ExitStatus list_traces(const Options& options);
ExitStatus validate(const Options& options, const std::string& evidence_file);
ExitStatus contracts(const Options& options);
ExitStatus verify(const Options& options, const std::vector<std::string>& paths);
ExitStatus export_model(const Options& options);
/// `common` goes to each run of hone.
ExitStatus run_suite(const Options& options, std::span<const std::string> files,
                     std::span<const std::string> common);

}  // namespace hone::cli
