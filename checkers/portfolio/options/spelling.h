#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <absl/strings/ascii.h>

namespace hone::detail {

/// Whether `word` is one of the names, in any letter case and with `_` for `-`.
inline bool is_spelled(const std::vector<std::string>& names, std::string_view word) {
  return std::ranges::any_of(names, [&](const std::string& name) {
    return std::ranges::equal(name, word, [](char own, char given) {
      return own == (given == '_' ? '-' : absl::ascii_tolower(given));
    });
  });
}

}  // namespace hone::detail
