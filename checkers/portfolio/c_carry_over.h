#pragma once

#include "hone/checkers/c_verifier.h"
#include "hone/formalisms/c/evidence_file.h"

namespace hone::detail {

/// Judges evidence that was made for another lowering, by making evidence for this one from it. Only what the
/// certifier accepts for `model` is accepted.
Certification carry_over(Session& session, const c::Model& model, const c::SourceEvidence& stored,
                         const c::Task& task, const Options& options);

}  // namespace hone::detail
