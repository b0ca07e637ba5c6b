#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include "hone/core/sort.h"
#include "hone/formalisms/detail/decoding.h"
#include "hone/formalisms/source.h"

namespace hone::detail {

/// A piece of the input for a message: in quotes, with control characters escaped, and cut if it is long.
inline std::string in_quotes(std::string_view text) {
  std::size_t shown = 60;
  while (shown < text.size() && continues_character(text[shown])) ++shown;
  std::string result = "'";
  for (const char byte : text.substr(0, shown)) {
    const bool control = absl::ascii_iscntrl(static_cast<unsigned char>(byte));
    result += control ? absl::CHexEscape({&byte, 1}) : std::string(1, byte);
  }
  return result + (shown < text.size() ? "...'" : "'");
}

/// Whether `word` is one of the `words`, which have spaces between them.
inline bool is_listed(std::string_view word, std::string_view words) {
  for (std::size_t start = 0; start < words.size();) {
    const std::size_t end = std::min(words.find(' ', start), words.size());
    if (words.substr(start, end - start) == word) return true;
    start = end + 1;
  }
  return false;
}

/// Calls `build`, and reports what core refuses to build as bad input at `offset`.
template <class Build>
decltype(auto) located(const Source& source, std::size_t offset, Build build) {
  try {
    return build();
  } catch (const SortError& error) {
    throw source.error(offset, error.what());
  } catch (const std::length_error& error) {
    throw source.error(offset, error.what());
  }
}

/// Ignoring an option would answer another question than the user asked.
inline void refuse_option(const std::optional<std::string>& value, std::string_view option,
                          std::string_view reason) {
  if (value) throw InputError(option, reason);
}

}  // namespace hone::detail
