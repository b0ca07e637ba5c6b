#pragma once

#include "hone/formalisms/formats.h"

namespace hone::detail {

bool looks_like_xta(const Source& source);
Problem read_xta(Context& ctx, const Source& source, const ReadOptions& options);

bool looks_like_uppaal_xml(const Source& source);
Problem read_uppaal_xml(Context& ctx, const Source& source, const ReadOptions& options);

}  // namespace hone::detail
