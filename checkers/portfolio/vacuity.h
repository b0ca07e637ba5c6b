#pragma once

#include "hone/checkers/report.h"
#include "hone/solver/solver.h"

namespace hone::detail {

/// Finds out whether the proofs among the reports of one query are vacuous. It takes about as long as was
/// `spent` on them, never long enough to put the verdict at risk, and leaves no trace in the statistics.
void note_vacuity(Session& session, const Query& query, std::span<PropertyReport> reports, Seconds spent);

}  // namespace hone::detail
