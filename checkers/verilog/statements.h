#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "hone/checkers/verilog/tokens.h"

/// The shape of procedural Verilog, as far as it shows in the tokens. Each end is the index after the last.
namespace hone::detail {

struct TokenRange {
  std::size_t start;
  std::size_t end;
};

/// Of a name with its selects and members, or of a concatenation.
std::size_t end_of_reference(const VerilogTokens& tokens, std::size_t start);
/// Whether a procedural statement begins with that reference, and assigns to it.
bool is_assigned(const VerilogTokens& tokens, std::size_t start);
/// The names that the statements from `start` to `end` assign to, in their order.
std::vector<std::size_t> assigned_between(const VerilogTokens& tokens, std::size_t start, std::size_t end);
std::size_t end_of_statement(const VerilogTokens& tokens, std::size_t start);

/// What the commas within a bracket separate.
std::vector<TokenRange> items_within(const VerilogTokens& tokens, std::size_t open);

/// Such a function takes a place, and not its value.
bool is_size_query(std::string_view token);
bool is_case(std::string_view token);
/// The labels of each item with their colon, after which its statement begins.
std::vector<TokenRange> items_of_case(const VerilogTokens& tokens, std::size_t keyword);
std::vector<TokenRange> labels_of_case(const VerilogTokens& tokens, std::size_t keyword);

}  // namespace hone::detail
