#include "hone/checkers/verilog/statements.h"

#include <algorithm>

namespace hone::detail {
namespace {

/// After a block or a `case` in all, or else after the next `;`.
std::size_t end_of_plain_statement(const VerilogTokens& tokens, std::size_t i) {
  for (int depth = 0; i < tokens.size(); i = tokens.after(i)) {
    const bool closes = is_one_of(tokens[i], {"end", "endcase"});
    depth += tokens[i] == "begin" || is_case(tokens[i]) ? 1 : closes ? -1 : 0;
    if (depth <= 0 && (closes || tokens[i] == ";")) return i + (closes && tokens[i + 1] == ":" ? 3 : 1);
  }
  return i;
}

void add_items(const VerilogTokens& tokens, TokenRange list, std::vector<TokenRange>& items) {
  for (std::size_t start = list.start; start < list.end; start = items.back().end + 1)
    items.push_back({start, std::min(tokens.find(start, {",", ":"}), list.end)});
}

}  // namespace

std::size_t end_of_reference(const VerilogTokens& tokens, std::size_t start) {
  std::size_t end = tokens.after(start);
  while (tokens[end] == "[" || tokens[end] == ".") end = tokens.after(tokens[end] == "." ? end + 1 : end);
  return end;
}

bool is_assigned(const VerilogTokens& tokens, std::size_t start) {
  const std::string_view before = tokens[start - 1];
  const bool begins_statement =
      is_one_of(before, {";", ")"}) || (before == ":" && !tokens.is_colon_of_choice(start - 1)) ||
      (before == "*" && tokens[start - 2] == "@") ||
      (is_identifier(before) && !is_one_of(before, {"return", "assign"}) && tokens[start - 2] != "#");
  if (!begins_statement || tokens.is_within_brackets(start)) return false;
  const std::size_t end = end_of_reference(tokens, start);
  std::size_t last = end;
  while (is_one_of(tokens[last], {"<", ">", "+", "-", "*", "/", "%", "&", "|", "^"})) ++last;
  const bool has_operator =
      (tokens[last] == "=" && tokens[last + 1] != "=") || (last == end + 2 && tokens[last] == ";");
  // Before a colon, it is the label of an item of a `case`.
  return has_operator && tokens[tokens.find(last, {":"})] == ";";
}

std::vector<std::size_t> assigned_between(const VerilogTokens& tokens, std::size_t start, std::size_t end) {
  std::vector<std::size_t> names;
  for (std::size_t i = start; i < std::min(end, tokens.size()); ++i) {
    if ((tokens[i] != "{" && !is_identifier(tokens[i])) || !is_assigned(tokens, i)) continue;
    for (std::size_t part = i; part < tokens.after(i);
         part = tokens[part] == "[" ? tokens.after(part) : part + 1)
      names.push_back(part);
  }
  return names;
}

std::size_t end_of_statement(const VerilogTokens& tokens, std::size_t start) {
  for (std::size_t i = start, open_ifs = 0;; --open_ifs, ++i) {
    // A parenthesis begins an attribute.
    while (is_one_of(tokens[i], {"if", "for", "while", "repeat", "("})) {
      open_ifs += tokens[i] == "if" ? 1 : 0;
      i = tokens.after(tokens[i] == "(" ? i : i + 1);
    }
    i = end_of_plain_statement(tokens, i);
    if (open_ifs == 0 || tokens[i] != "else") return i;
  }
}

std::vector<TokenRange> items_within(const VerilogTokens& tokens, std::size_t open) {
  std::vector<TokenRange> items;
  add_items(tokens, {open + 1, tokens.after(open) - 1}, items);
  return items;
}

bool is_size_query(std::string_view token) {
  return is_one_of(token, {"$bits", "$size", "$left", "$right", "$low", "$high"});
}

bool is_case(std::string_view token) { return is_one_of(token, {"case", "casez", "casex"}); }

std::vector<TokenRange> items_of_case(const VerilogTokens& tokens, std::size_t keyword) {
  std::vector<TokenRange> items;
  for (std::size_t i = tokens.after(keyword + 1); i < tokens.size() && tokens[i] != "endcase";
       i = end_of_statement(tokens, items.back().end))
    items.push_back({i, (tokens[i] == "default" && tokens[i + 1] != ":" ? i : tokens.find(i, {":"})) + 1});
  return items;
}

std::vector<TokenRange> labels_of_case(const VerilogTokens& tokens, std::size_t keyword) {
  std::vector<TokenRange> labels;
  for (const auto& [start, end] : items_of_case(tokens, keyword))
    add_items(tokens, {start, std::min(end - 1, tokens.size())}, labels);
  return labels;
}

}  // namespace hone::detail
