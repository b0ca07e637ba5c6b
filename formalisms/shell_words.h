#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace hone::detail {

/// Splits at spaces, with a shell's quotes and backslashes.
std::vector<std::string> split_command(std::string_view command);

/// As one word for a shell. A plain word stays as it is.
std::string quote_word(const std::string& word);

}  // namespace hone::detail
