#pragma once

#include "hone/formalisms/formats.h"

namespace hone::detail {

bool looks_like_c(const Source& source);

/// One file with the default semantics, on mathematical integers unless it needs bits. A plain `Program`
/// cannot tell a failure from a construct that is not modelled, so this throws `Unsupported` on any of those.
Form read_c(Context& ctx, const Source& source, const ReadOptions& options);

}  // namespace hone::detail
