#pragma once

#include "hone/formalisms/formats.h"

namespace hone::detail {

bool looks_like_c(const Source& source);
Problem read_c(Context& ctx, const Source& source, const ReadOptions& options);

}  // namespace hone::detail
