#pragma once

#include <string>

#include "hone/checkers/verifier.h"

namespace hone::cli {

enum ExitStatus : std::uint8_t { Holds = 0, Violated = 1, BadInput = 2, Undecided = 3, InternalFault = 70 };

ExitStatus exit_status(Verdict verdict);

std::string stats_text(const Statistics& stats);

/// What `hone check` prints. `evidence` is the explanation, or with `--json` the evidence file's text.
std::string format_report(const Settings& settings, const Report& report, const std::string& evidence,
                          const Statistics& stats);
/// What `hone validate` prints about evidence for the `claimed` verdict.
std::string format_validation(const Settings& settings, const Certification& outcome, Verdict claimed,
                              const Statistics& stats);

/// The parts of an unfinished report that must survive its worker.
std::string encode_progress(const Report& report);
Report decode_progress(const std::string& encoded);

/// The evidence as `format_report` takes it.
std::string evidence_text(const Context& ctx, const Settings& settings, const Form& form,
                          const Evidence& evidence);

}  // namespace hone::cli
