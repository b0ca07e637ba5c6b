#pragma once

#include "hone/formalisms/formats.h"
#include "hone/formalisms/pnml/detail/lowering.h"

namespace hone::detail::pnml {

/// A query for each formula of a property file of the Model Checking Contest, named by its id.
Problem read_contest_formulas(Context& ctx, const Source& formulas, const LoweredNet& net,
                              const ReadOptions& options);

}  // namespace hone::detail::pnml
