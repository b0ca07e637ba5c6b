#include "hone/formalisms/property_source.h"

#include <absl/strings/match.h>

namespace hone::detail {

Source property_source(const std::string& value, const char* option) {
  std::error_code ignored;
  const auto status = std::filesystem::status(value, ignored);
  const bool is_file = std::filesystem::exists(status) && !std::filesystem::is_directory(status);
  // A misspelt file name should be reported as such, not as a syntax error.
  const bool is_path = absl::EndsWithIgnoreCase(value, ".prop") || value.starts_with("./") ||
                       value.starts_with("../") ||
                       (value.starts_with('/') && !value.starts_with("//") && !value.starts_with("/*"));
  return is_file || is_path ? Source::from_file(value) : Source(option, value);
}

}  // namespace hone::detail
