#include "hone/checkers/verilog/ignored_checks.h"

#include <algorithm>

#include <absl/strings/ascii.h>

namespace hone::detail {
namespace {

bool is_in_word(char c) { return absl::ascii_isalnum(c) || c == '_' || c == '$' || c == '`'; }

/// The word, comment, string or other character at the start.
std::string_view first_token(std::string_view text) {
  const auto up_to = [&](std::string_view end, std::size_t from) {
    return text.substr(0, std::min(text.find(end, from), text.size()) + end.size());
  };
  if (text.starts_with("//")) return up_to("\n", 2);
  if (text.starts_with("/*")) return up_to("*/", 2);
  if (text[0] != '"')
    return text.substr(0,
                       std::max<std::size_t>(std::ranges::find_if_not(text, is_in_word) - text.begin(), 1));
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"' && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
  return text.substr(0, end + 1);
}

}  // namespace

void refuse_ignored_checks(const Source& source) {
  bool is_switched_off = false;
  bool is_in_interface = false;
  std::string_view previous = ";";
  for (std::size_t offset = 0; offset < source.text().size();) {
    const std::string_view token = first_token(source.text().substr(offset));
    const std::size_t start = std::exchange(offset, offset + token.size());
    if (token.size() > 1 && token[0] == '/') {
      is_switched_off = token.find("translate_off") != std::string_view::npos ||
                        (is_switched_off && token.find("translate_on") == std::string_view::npos);
      continue;
    }
    if (absl::ascii_isspace(token[0])) continue;
    // Among ports, the keyword stands for any interface.
    is_in_interface = (token == "interface" && previous != "(" && previous != ",") ||
                      (is_in_interface && token != "endinterface");
    previous = token;
    const bool is_check = token == "assert" || token == "assume" || token == "cover";
    if (token == "bind") throw Unsupported("'bind', which Yosys ignores,", source.position(start));
    if (is_check && (is_switched_off || is_in_interface))
      throw Unsupported(is_in_interface ? "a check within an interface"
                                        : "a check after 'translate_off', which Yosys ignores,",
                        source.position(start));
  }
}

}  // namespace hone::detail
