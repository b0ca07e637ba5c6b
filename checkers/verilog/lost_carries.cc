#include "hone/checkers/verilog/lost_carries.h"

#include <algorithm>
#include <vector>

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include "hone/checkers/verilog/instances.h"

namespace hone::detail {
namespace {

bool is_grouping(const VerilogTokens& tokens, std::size_t open) {
  const std::string_view before = tokens[open - 1];
  return tokens[open] == "(" && !is_identifier(before) && before[0] != '$' && before != "'";
}

bool is_doubled(const VerilogTokens& tokens, std::size_t i) {
  return tokens[i - 1] == tokens[i] || tokens[i + 1] == tokens[i];
}

bool separates_widths(const VerilogTokens& tokens, std::size_t i) {
  if (tokens[i] == "=")
    return !is_doubled(tokens, i) && !is_one_of(tokens[i - 1], {"!", ">"}) &&
           (tokens[i - 1] != "<" || !tokens.is_within_brackets(i));
  return is_one_of(tokens[i], {",", ";", "?", ":"}) ||
         (is_one_of(tokens[i], {"&", "|"}) && is_doubled(tokens, i));
}

bool shifts_left(const VerilogTokens& tokens, std::size_t i) {
  return tokens[i] == "<" && is_doubled(tokens, i);
}

bool can_wrap(const VerilogTokens& tokens, const VerilogDeclarations& declarations,
              const std::vector<std::size_t>& parts) {
  const auto carries = [&](std::size_t i) {
    return is_one_of(tokens[i], {"~", "+", "-", "*"}) || shifts_left(tokens, i);
  };
  const auto is_integer = [&](std::size_t i) {
    return declarations.traits_of(i).is_integer && tokens[i + 1] != "'" && !is_doubled(tokens, i - 1);
  };
  return std::ranges::any_of(parts, carries) && std::ranges::none_of(parts, is_integer);
}

/// The operand with the operators and operands beside it.
TokenRange expression_around(const VerilogTokens& tokens, TokenRange operand) {
  auto [start, end] = operand;
  while (!separates_widths(tokens, start - 1) && !is_one_of(tokens[start - 1], {"(", "[", "{"}))
    start = is_one_of(tokens[start - 1], {")", "]", "}"}) ? tokens.opening(start - 1) : start - 1;
  while (!separates_widths(tokens, end) && !is_one_of(tokens[end], {")", "]", "}"})) end = tokens.after(end);
  return {start, end};
}

/// The operators and operands that share the width of an expression. A select or a concatenation has its own.
std::vector<std::size_t> in_one_width(const VerilogTokens& tokens, std::size_t start, std::size_t end) {
  std::vector<std::size_t> parts;
  for (std::size_t i = start; i < std::min(end, tokens.size());) {
    parts.push_back(i);
    i = tokens[i] == "(" && (i == start || tokens[i - 2] == "." || is_grouping(tokens, i)) ? i + 1
                                                                                           : tokens.after(i);
  }
  return parts;
}

bool can_carry(const VerilogTokens& tokens, std::size_t i) {
  const bool is_shift = is_one_of(tokens[i], {"<", ">"}) && tokens[i + 1] == tokens[i];
  return is_shift || is_one_of(tokens[i], {"~", "+", "-", "*", "/", "'1"});
}

bool is_long_shift(const VerilogTokens& tokens, std::size_t i) {
  constexpr int bits_of_an_integer = 32;
  int amount = 0;
  return is_one_of(tokens[i], {"<", "*"}) && tokens[i + 1] == tokens[i] &&
         absl::SimpleAtoi(std::string(tokens[i + 2]), &amount) && amount >= bits_of_an_integer - 1;
}

/// One that computes with 32 bits has room enough.
bool is_narrow_constant(const VerilogTokens& tokens, const VerilogDeclarations& declarations,
                        std::size_t start, std::size_t end) {
  bool has_carry = false;
  bool has_narrow_operand = false;
  bool has_integer = false;
  for (const std::size_t i : in_one_width(tokens, start, end)) {
    if (tokens[i - 1] == ".") continue;
    if (is_identifier(tokens[i]) && !declarations.is_constant(i) && tokens[i + 1] != "(") return false;
    if (is_long_shift(tokens, i)) return true;
    const bool is_signed_number = i == start && tokens[i + 2].starts_with("'s") && end <= i + 3;
    has_carry = has_carry || (can_carry(tokens, i) && !is_signed_number && tokens[i] != "'1" &&
                              !is_one_of(tokens[i], {">", "/"}));
    const bool is_amount = tokens[i - 1] == tokens[i - 2] && is_one_of(tokens[i - 1], {"<", ">", "*"});
    if (is_amount) continue;
    has_narrow_operand = has_narrow_operand || declarations.traits_of(i).is_sized;
    has_integer = has_integer || declarations.traits_of(i).is_integer;
  }
  return has_carry && has_narrow_operand && !has_integer;
}

std::vector<TokenRange> values_of_defparam(const VerilogTokens& tokens, std::size_t i) {
  std::vector<TokenRange> values;
  if (tokens[i] != "defparam") return values;
  for (const std::size_t end = tokens.find(i, {}); i < end; i = tokens.after(i)) {
    if (tokens[i] == "=") values.push_back({i + 1, tokens.find(i, {","})});
  }
  return values;
}

}  // namespace

bool depends_on_width(const VerilogTokens& tokens, std::size_t start, std::size_t end) {
  return std::ranges::any_of(in_one_width(tokens, start, end),
                             [&](std::size_t i) { return can_carry(tokens, i); });
}

bool shows_its_width(const VerilogTokens& tokens, const VerilogDeclarations& declarations, std::size_t start,
                     std::size_t end) {
  for (;;) {
    const TokenRange around = expression_around(tokens, {start, end});
    const std::vector<std::size_t> parts = in_one_width(tokens, around.start, around.end);
    const bool sees_high_bits = std::ranges::any_of(parts, [&](std::size_t i) {
      return is_one_of(tokens[i], {"=", "!", "<", ">", "/", "%"}) && !shifts_left(tokens, i);
    });
    const bool is_grouped = is_grouping(tokens, around.start - 1) && tokens[around.end] == ")";
    const bool is_assigned = is_one_of(tokens[around.start - 1], {"=", "?", ":"}) &&
                             is_one_of(tokens[around.end], {";", ",", ":", ")"});
    if ((sees_high_bits || (!is_grouped && !is_assigned)) && can_wrap(tokens, declarations, parts))
      return true;
    // A concatenation and a change of sign pass the width on too.
    const std::size_t close = tokens.find(around.end, {});
    if (sees_high_bits || !is_one_of(tokens[close], {")", "}"})) return false;
    const std::size_t open = tokens.opening(close);
    const bool changes_sign = is_one_of(tokens[open - 1], {"$signed", "$unsigned"});
    if (tokens[open] != "{" && !changes_sign && !is_grouping(tokens, open)) return false;
    start = changes_sign ? open - 1 : open;
    end = close + 1;
  }
}

void refuse_narrow_constants(const VerilogTokens& tokens, const VerilogDeclarations& declarations,
                             const VerilogSubroutines& subroutines) {
  const auto refuse = [&](std::size_t start, const char* place) {
    tokens.refuse(
        absl::StrCat("arithmetic on sized constants in ", place, ", which Yosys computes in too few bits,"),
        start);
  };
  const auto check = [&](const std::vector<TokenRange>& expressions, const char* place) {
    for (const auto& [start, end] : expressions) {
      if (is_narrow_constant(tokens, declarations, start, end)) refuse(start, place);
    }
  };
  const auto check_with_ones = [&](std::size_t start, std::size_t end, const char* place) {
    check({{start, end}}, place);
    if (std::ranges::any_of(in_one_width(tokens, start, end),
                            [&](std::size_t i) { return tokens[i] == "'1"; }))
      refuse(start, place);
  };
  for (const Connections& list : connections_in(tokens)) check(list.items, "a parameter or a port");
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (is_case(tokens[i])) check(labels_of_case(tokens, i), "the label of a 'case'");
    for (const auto& [start, end] : values_of_defparam(tokens, i))
      check_with_ones(start, end, "a 'defparam'");
    if (!subroutines.is_call(i)) continue;
    for (const auto& [start, end, width] : subroutines.arguments_of(i)) {
      if (!width) check_with_ones(start, end, "an argument whose formal has no plain range");
    }
  }
}

}  // namespace hone::detail
