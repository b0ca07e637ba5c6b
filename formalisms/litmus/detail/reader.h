#pragma once

#include "hone/formalisms/formats.h"

namespace hone::detail {

bool looks_like_litmus(const Source& source);
Problem read_litmus(Context& ctx, const Source& source, const ReadOptions& options);

}  // namespace hone::detail
