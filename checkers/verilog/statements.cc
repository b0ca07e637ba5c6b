#include "hone/checkers/verilog/statements.h"

namespace hone::detail {
namespace {

/// After a block or a `case` in all, or else after the next `;`.
std::size_t end_of_plain_statement(const VerilogTokens& tokens, std::size_t i) {
  for (int depth = 0; i < tokens.size(); i = tokens.after(i)) {
    const bool closes = is_one_of(tokens[i], {"end", "endcase"});
    depth += is_one_of(tokens[i], {"begin", "case", "casez", "casex"}) ? 1 : closes ? -1 : 0;
    if (depth <= 0 && (closes || tokens[i] == ";")) return i + (closes && tokens[i + 1] == ":" ? 3 : 1);
  }
  return i;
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

}  // namespace hone::detail
