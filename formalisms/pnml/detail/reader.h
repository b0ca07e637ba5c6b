#pragma once

#include "hone/formalisms/formats.h"

namespace hone::detail {

/// A place/transition net, as a `TransitionSystem` with an integer for each place. See docs/formats/pnml.md.
Problem read_pnml(Context& ctx, const Source& source, const ReadOptions& options);
bool looks_like_pnml(const Source& source);

}  // namespace hone::detail
