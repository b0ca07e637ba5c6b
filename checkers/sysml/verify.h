#pragma once

#include <functional>
#include <span>

#include "hone/checkers/options.h"
#include "hone/checkers/sysml/report.h"
#include "hone/formalisms/sysml/model.h"
#include "hone/solver/solver.h"

namespace hone::sysml {

/// One report for the `scope` option, or else one for each scope that has checks. The options are those of
/// `hone verify`. The scopes share the time fairly. A limit ends the search, and is a gap in the report.
/// Throws `InputError` on mixed dimensions and on options that do not fit the model.
std::vector<Report> verify(Session& session, const Model& model, const Options& options = {});

/// Takes a report for each scope, as far as it has come.
using Observer = std::function<void(std::span<const Report>)>;
/// The same, and it calls the observer at each new violation. That is for a caller that may have to end the
/// process, since a solver does not always stop at a limit.
std::vector<Report> verify(Session& session, const Model& model, const Options& options,
                           const Observer& observer);

}  // namespace hone::sysml
