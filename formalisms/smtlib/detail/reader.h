#pragma once

#include "hone/formalisms/formats.h"

namespace hone::detail {

/// Horn clauses in SMT-LIB, as a `HornSystem`. See docs/formats/horn.md.
Form read_horn(Context& ctx, const Source& source, const ReadOptions& options);
bool looks_like_horn(const Source& source);

}  // namespace hone::detail
