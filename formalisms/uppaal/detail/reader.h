#pragma once

#include "hone/formalisms/formats.h"

namespace hone::detail {

bool looks_like_xta(const Source& source);
Form read_xta(Context& ctx, const Source& source, const ReadOptions& options);
std::vector<std::string> list_xta_queries(const Source& source, const ReadOptions& options);

bool looks_like_uppaal_xml(const Source& source);
Form read_uppaal_xml(Context& ctx, const Source& source, const ReadOptions& options);
std::vector<std::string> list_uppaal_xml_queries(const Source& source, const ReadOptions& options);

}  // namespace hone::detail
