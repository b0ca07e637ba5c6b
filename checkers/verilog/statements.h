#pragma once

#include <cstddef>

#include "hone/checkers/verilog/tokens.h"

/// The shape of procedural Verilog, as far as it shows in the tokens. Each end is the index after the last.
namespace hone::detail {

/// Of a name with its selects and members, or of a concatenation.
std::size_t end_of_reference(const VerilogTokens& tokens, std::size_t start);
/// Whether a procedural statement begins with that reference, and assigns to it.
bool is_assigned(const VerilogTokens& tokens, std::size_t start);
std::size_t end_of_statement(const VerilogTokens& tokens, std::size_t start);

}  // namespace hone::detail
