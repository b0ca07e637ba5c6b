#pragma once

#include <string>

#include <regex.h>

#include "hone/core/diagnostics.h"

namespace hone::cli::suite {

/// A POSIX extended regular expression, in which `^` and `$` match at each line.
class Pattern {
 public:
  /// Throws `InputError` about `option` if it is malformed.
  Pattern(const std::string& option, const std::string& text) {
    if (const int error = regcomp(&compiled_, text.c_str(), REG_EXTENDED | REG_NEWLINE | REG_NOSUB);
        error != 0) {
      std::string why(regerror(error, &compiled_, nullptr, 0) - 1, ' ');
      regerror(error, &compiled_, why.data(), why.size() + 1);
      throw InputError(option, "'" + text + "' is no regular expression: " + why);
    }
  }
  ~Pattern() { regfree(&compiled_); }
  Pattern(const Pattern&) = delete;
  Pattern& operator=(const Pattern&) = delete;

  bool occurs_in(std::string text) const {
    std::erase_if(text, [](char c) { return c == '\0' || c == '\r'; });
    return regexec(&compiled_, text.c_str(), 0, nullptr, 0) == 0;
  }

 private:
  regex_t compiled_{};
};

}  // namespace hone::cli::suite
