#pragma once

#include "hone/formalisms/formats.h"
#include "hone/formalisms/pnml/detail/net.h"

namespace hone::detail::pnml {

/// The queries that together say that a workflow net is sound. Throws `InputError` if it is no workflow net.
Problem soundness_of(Context& ctx, const Source& source, Net net, const ReadOptions& options);

}  // namespace hone::detail::pnml
