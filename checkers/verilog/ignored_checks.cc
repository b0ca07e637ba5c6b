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

bool is_one_of(std::string_view token, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, token) > 0;
}

/// The last three tokens, the newest last.
struct Recent {
  std::string_view first = ";";
  std::string_view second = ";";
  std::string_view third = ";";

  bool is_check() const { return is_one_of(third, {"assert", "assume", "cover"}); }

  /// As `fifo checker (` or `fifo #(` do.
  bool begins_instance() const {
    const auto is_name = [](std::string_view token) {
      return (absl::ascii_isalpha(token[0]) || token[0] == '_') &&
             !is_one_of(token,
                        {"if", "else", "for", "while", "repeat", "wait", "case", "casez", "casex", "begin",
                         "end", "initial", "task", "function", "automatic", "void", "return"});
    };
    return is_name(first) && (second == "#" || is_name(second)) && third == "(";
  }

  /// One within an assignment, as in `q <= #1 d`, changes no cycle.
  bool delays_statement() const {
    return third == "#" && is_one_of(second, {";", "begin", "end", "initial", "always", "forever", "else"});
  }
};

}  // namespace

void refuse_ignored_checks(const Source& source) {
  bool is_switched_off = false;
  bool is_in_interface = false;
  Recent recent;
  for (std::size_t offset = 0; offset < source.text().size();) {
    const std::string_view token = first_token(source.text().substr(offset));
    const std::size_t start = std::exchange(offset, offset + token.size());
    if (token.size() > 1 && token[0] == '/') {
      is_switched_off = token.find("translate_off") != std::string_view::npos ||
                        (is_switched_off && token.find("translate_on") == std::string_view::npos);
      continue;
    }
    if (absl::ascii_isspace(token[0])) continue;
    recent = {recent.second, recent.third, token};
    // Among ports, the keyword stands for any interface.
    is_in_interface = (token == "interface" && !is_one_of(recent.second, {"(", ","})) ||
                      (is_in_interface && token != "endinterface");
    const auto refuse_if = [&](bool applies, const char* what) {
      if (applies) throw Unsupported(what, source.position(start));
    };
    refuse_if(token == "bind", "'bind', which Yosys ignores,");
    refuse_if(is_in_interface && recent.is_check(), "a check within an interface");
    refuse_if(is_switched_off && (recent.is_check() || recent.begins_instance() || token == "`include"),
              "a check, an instance or an include after 'translate_off', which Yosys ignores,");
    refuse_if(!is_switched_off && recent.delays_statement(), "a delay, which Yosys ignores,");
  }
}

}  // namespace hone::detail
