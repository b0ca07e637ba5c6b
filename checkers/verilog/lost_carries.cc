#include "hone/checkers/verilog/lost_carries.h"

#include <algorithm>
#include <vector>

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include "hone/checkers/verilog/instances.h"

namespace hone::detail {
namespace {

/// The operators and operands that share the width of an expression. A select or a concatenation has its own.
std::vector<std::size_t> in_one_width(const VerilogTokens& tokens, std::size_t start, std::size_t end) {
  std::vector<std::size_t> parts;
  for (std::size_t i = start; i < std::min(end, tokens.size());) {
    parts.push_back(i);
    const bool is_grouping =
        tokens[i] == "(" &&
        (i == start || tokens[i - 2] == "." ||
         (!is_identifier(tokens[i - 1]) && tokens[i - 1][0] != '$' && tokens[i - 1] != "'"));
    i = is_grouping ? i + 1 : tokens.after(i);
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

}  // namespace

bool depends_on_width(const VerilogTokens& tokens, std::size_t start, std::size_t end) {
  return std::ranges::any_of(in_one_width(tokens, start, end),
                             [&](std::size_t i) { return can_carry(tokens, i); });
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
    if (tokens[i] == "defparam") {
      for (std::size_t k = i; tokens[k] != ";" && k < tokens.size(); k = tokens.after(k)) {
        if (tokens[k] == "=") check_with_ones(k + 1, tokens.find(k, {","}), "a 'defparam'");
      }
    }
    if (!subroutines.is_call(i)) continue;
    for (const auto& [start, end, width] : subroutines.arguments_of(i)) {
      if (!width) check_with_ones(start, end, "an argument whose formal has no plain range");
    }
  }
}

}  // namespace hone::detail
