#pragma once

#include <string>

#include "hone/checkers/options/settings.h"
#include "hone/checkers/output/exit_status.h"
#include "hone/checkers/verifier.h"

namespace hone::cli {

ExitStatus exit_status(Verdict verdict);
ExitStatus exit_status(const Certification& outcome);

std::string stats_text(const Statistics& stats);

/// What a reader has to say besides the report.
struct Remarks {
  std::vector<std::string> notes = {};
  std::string_view violated = {};  ///< SV-COMP's name for it.
  std::optional<bool> vacuous = false;
};

/// What `hone check` prints. `evidence` is what `evidence_text` gave, or empty.
std::string format_report(const Settings& settings, const Report& report, const std::string& evidence,
                          const Statistics& stats, const Remarks& remarks = {});
/// What `hone validate` prints about evidence for the `claimed` verdict.
std::string format_validation(const Settings& settings, const Certification& outcome, Verdict claimed,
                              const Statistics& stats, std::span<const std::string> notes = {});

/// The explanation; with `--json` the evidence file's text; for CHC-COMP the model of a Horn system.
std::string evidence_text(Context& ctx, const Settings& settings, const Form& form, const Evidence& evidence);

/// Whether the JSON gives only the size of the evidence, to save time and memory.
bool is_too_large_to_print(const Evidence& evidence);

}  // namespace hone::cli
