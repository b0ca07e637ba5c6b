#pragma once

#include "hone/formalisms/formats.h"

namespace hone::detail {

/// An extended symbolic transition system, as a `Program`. See docs/formats/xsts.md.
Problem read_xsts(Context& ctx, const Source& source, const ReadOptions& options);
bool looks_like_xsts(const Source& source);

}  // namespace hone::detail
