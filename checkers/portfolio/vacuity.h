#pragma once

#include <absl/functional/function_ref.h>

#include "hone/checkers/verifier.h"

namespace hone::detail {

/// Runs a `search` for what would show that a proof is not vacuous, for at most `time` and never long enough
/// to put the verdict at risk. Nothing if it stays undecided. It leaves no trace in the statistics.
std::optional<bool> is_vacuous(Session& session, Seconds time, absl::FunctionRef<Verdict()> search);

/// Whether the model that `read` gave as `form` has no run of the kind that its property speaks of.
std::optional<bool> has_no_run(Session& session, const Form& form, const Source& source, ReadOptions read);

}  // namespace hone::detail
