#pragma once

#include "hone/formalisms/formats.h"

namespace hone::detail {

/// A file in TChecker's format, as a `TimedNetwork`. See docs/formats/tchecker.md.
Form read_tchecker(Context& ctx, const Source& source, const ReadOptions& options);
bool looks_like_tchecker(const Source& source);

}  // namespace hone::detail
