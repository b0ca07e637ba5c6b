#pragma once

#include "hone/formalisms/formats.h"

namespace hone::detail {

/// A control-flow automaton, as a `Program`. See docs/formats/cfa.md.
Problem read_cfa(Context& ctx, const Source& source, const ReadOptions& options);
bool looks_like_cfa(const Source& source);

}  // namespace hone::detail
