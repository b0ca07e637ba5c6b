#include "hone/formalisms/detail/one_line.h"

#include <algorithm>

#include <absl/strings/ascii.h>

namespace hone::detail {
namespace {

/// The length of the blank or the comment that the text starts with.
std::size_t blank_at(std::string_view text) {
  const auto through = [&](std::string_view end) {
    return std::min(std::min(text.find(end, 2), text.size()) + end.size(), text.size());
  };
  if (text.starts_with("/*") || text.starts_with("//*")) return through("*/");
  if (text.starts_with("//")) return through("\n");
  return absl::ascii_isspace(static_cast<unsigned char>(text[0])) ? 1 : 0;
}

/// The length of the character or the quotation that the text starts with.
std::size_t word_at(std::string_view text) {
  if (text[0] != '"' && text[0] != '\'') return 1;
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0]) end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

}  // namespace

std::string on_one_line(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t blank = blank_at(text);
    const std::size_t length = blank > 0 ? blank : word_at(text);
    if (blank == 0) result += text.substr(0, length);
    if (blank > 0 && !result.ends_with(' ')) result += ' ';
    text.remove_prefix(length);
  }
  return result;
}

}  // namespace hone::detail
