#pragma once

#include "hone/formalisms/formats.h"

namespace hone::detail {

/// A symbolic transition system, as a `TransitionSystem`. See docs/formats/sts.md.
Form read_sts(Context& ctx, const Source& source, const ReadOptions& options);
bool looks_like_sts(const Source& source);

}  // namespace hone::detail
