#pragma once

#include <string>
#include <string_view>

namespace hone {

/// `text` as a quoted DOT string that Graphviz shows as it is, with a line break for each newline.
std::string dot_quote(std::string_view text);

}  // namespace hone
