#pragma once

#include <string>
#include <string_view>

namespace hone::detail {

/// The text without comments and with single spaces. What stands between quotes is left as it is.
std::string on_one_line(std::string_view text);

}  // namespace hone::detail
