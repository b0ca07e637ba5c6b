#include "hone/checkers/verilog/tokens.h"

#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include "hone/checkers/verilog/preprocessed.h"

namespace hone::detail {
namespace {

constexpr const char* kUnpaired = "a bracket without its partner";

bool is_in_word(char c) { return absl::ascii_isalnum(c) || c == '_' || c == '$' || c == '`'; }

bool is_pragma(std::string_view comment, const char* word) {
  const std::string text = absl::StrReplaceAll(std::string(comment), {{" ", ""}, {"\t", ""}});
  return text == absl::StrCat("/*synopsys", word, "*/") || text == absl::StrCat("/*synthesis", word, "*/");
}

/// Of the base and the digits of a number, as in `'b 1?0`, or else 0.
std::size_t length_of_digits(std::string_view text) {
  if (text[0] != '\'') return 0;
  const std::size_t base = text.find_first_not_of("sS", 1);
  if (base == std::string_view::npos || !absl::StrContains("bodhBODH", text[base])) return 0;
  const std::string_view digits =
      absl::ascii_tolower(text[base]) == 'd' ? "0123456789_xzXZ" : "0123456789abcdefABCDEF_xzXZ?";
  return std::min(text.find_first_not_of(digits, text.find_first_not_of(" \t", base + 1)), text.size());
}

}  // namespace

std::string_view first_token(std::string_view text) {
  const auto up_to = [&](std::string_view end, std::size_t from) {
    return text.substr(0, std::min(text.find(end, from), text.size()) + end.size());
  };
  if (text.starts_with("//") || text.starts_with("`file_")) return up_to("\n", 2);
  if (text.starts_with("/*")) return up_to("*/", 2);
  if (text.size() > 2 && text[0] == '\'' && absl::StrContains("01xzXZ", text[1]) && !is_in_word(text[2]))
    return text.substr(0, 2);
  if (text.starts_with("::")) return text.substr(0, 2);
  if (text[0] == '\\') return text.substr(0, text.find_first_of(" \t\n"));
  if (const std::size_t length = length_of_digits(text); length > 0) return text.substr(0, length);
  if (text[0] != '"')
    return text.substr(0,
                       std::max<std::size_t>(std::ranges::find_if_not(text, is_in_word) - text.begin(), 1));
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"' && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
  return text.substr(0, end + 1);
}

bool is_comment(std::string_view token) { return token.size() > 1 && token[0] == '/'; }

bool skips_after(std::string_view comment, bool skipped_before) {
  return is_pragma(comment, "translate_off") || (skipped_before && !is_pragma(comment, "translate_on"));
}

bool is_identifier(std::string_view token) {
  return absl::ascii_isalpha(token[0]) || token[0] == '_' || token[0] == '\\';
}

bool is_one_of(std::string_view token, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, token) > 0;
}

VerilogTokens::VerilogTokens(std::string_view text) : text_(text) {
  for (bool is_skipped = false; !text.empty();) {
    const std::string_view token = first_token(text);
    text.remove_prefix(token.size());
    if (is_comment(token)) is_skipped = skips_after(token, is_skipped);
    if (!is_skipped && !absl::ascii_isspace(token[0]) && !is_comment(token) && !token.starts_with("`file_"))
      tokens_.push_back(token);
  }
  pair_up();
}

void VerilogTokens::pair_up() {
  struct Bracket {
    std::size_t index;
    int open_choices = 0;
  };
  std::vector<Bracket> open(1);
  is_of_choice_.resize(size());
  openings_.resize(size());
  for (std::size_t i = 0; i < size(); ++i) {
    const std::string_view token = tokens_[i];
    ends_.push_back(i + 1);
    is_enclosed_.push_back(open.size() > 1);
    int& choices = open.back().open_choices;
    if (token == "?") {
      ++choices;
    } else if (token == ";") {
      choices = 0;
    } else if (token == ":" && choices > 0) {
      --choices;
      is_of_choice_[i] = true;
    } else if (is_one_of(token, {"(", "[", "{"})) {
      open.push_back({i});
    } else if (is_one_of(token, {")", "]", "}"})) {
      if (open.size() == 1) refuse(kUnpaired, i);
      ends_[open.back().index] = i + 1;
      openings_[i] = open.back().index;
      open.pop_back();
    }
  }
  if (open.size() > 1) refuse(kUnpaired, open.back().index);
}

std::string_view VerilogTokens::gap_before(std::size_t index) const {
  const std::size_t start =
      index == 0 ? 0 : tokens_[index - 1].data() - text_.data() + tokens_[index - 1].size();
  const std::size_t end = index < size() ? tokens_[index].data() - text_.data() : text_.size();
  return text_.substr(start, end - start);
}

std::string VerilogTokens::text_between(std::size_t start, std::size_t end) const {
  std::string text;
  for (std::size_t i = start; i < std::min(end, size()); ++i) text.append(gap_before(i)).append(tokens_[i]);
  return text;
}

void VerilogTokens::refuse(std::string_view what, std::size_t index) const {
  throw Unsupported(
      what, position_in_preprocessed(text_, tokens_.at(std::min(index, size() - 1)).data() - text_.data()));
}

std::size_t VerilogTokens::find(std::size_t index, std::initializer_list<std::string_view> words) const {
  while (!is_one_of((*this)[index], {";", ")", "]", "}"}) &&
         (!is_one_of((*this)[index], words) || is_colon_of_choice(index)))
    index = after(index);
  return index;
}

}  // namespace hone::detail
