#pragma once

#include <span>
#include <string>
#include <string_view>

namespace hone::detail {

/// Throws `Unsupported` if Yosys's warnings on the preprocessed design tell that it has changed its meaning.
void refuse_warned_misreadings(std::string_view text, std::span<const std::string> warnings);

}  // namespace hone::detail
