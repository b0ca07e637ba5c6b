#pragma once

#include <optional>
#include <string>

#include <regex.h>

#include "hone/core/diagnostics.h"

namespace hone::cli::suite {

/// A POSIX extended regular expression, in which `^` and `$` match at each line.
class Pattern {
 public:
  /// Throws `InputError` about `option` if it is malformed.
  Pattern(const std::string& option, const std::string& text, bool ignores_case = false) {
    if (const int error =
            regcomp(&compiled_, text.c_str(), REG_EXTENDED | REG_NEWLINE | (ignores_case ? REG_ICASE : 0));
        error != 0) {
      std::string why(regerror(error, &compiled_, nullptr, 0) - 1, ' ');
      regerror(error, &compiled_, why.data(), why.size() + 1);
      throw InputError(option, "'" + text + "' is no regular expression: " + why);
    }
  }
  ~Pattern() { regfree(&compiled_); }
  Pattern(const Pattern&) = delete;
  Pattern& operator=(const Pattern&) = delete;

  /// The first match, with the rest of its line.
  std::optional<std::string> find_in(std::string text) const {
    std::erase_if(text, [](char c) { return c == '\0' || c == '\r'; });
    regmatch_t match{};
    if (regexec(&compiled_, text.c_str(), 1, &match, 0) != 0) return std::nullopt;
    const auto start = static_cast<std::size_t>(match.rm_so);
    return text.substr(start, text.find('\n', start) - start);
  }

 private:
  regex_t compiled_{};
};

}  // namespace hone::cli::suite
