#pragma once

#include "hone/checkers/options.h"
#include "hone/checkers/sysml/report.h"
#include "hone/formalisms/sysml/model.h"
#include "hone/solver/solver.h"

namespace hone::sysml {

/// One report for the `scope` option, or else one for each scope that has checks. The options are those of
/// `hone verify`. A limit ends the search, and is a gap in the report. Throws `InputError` on mixed
/// dimensions and on options that do not fit the model.
std::vector<Report> verify(Session& session, const Model& model, const Options& options = {});

}  // namespace hone::sysml
