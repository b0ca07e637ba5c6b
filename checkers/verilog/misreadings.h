#pragma once

#include <map>
#include <string_view>

#include "hone/checkers/verilog/declarations.h"

namespace hone::detail {

/// Throws `Unsupported` on procedural code that Yosys accepts, but gives another meaning than a simulator.
void refuse_misread_statements(const VerilogTokens& tokens, const VerilogDeclarations& declarations);

/// The tasks and functions, and whether each has outputs.
std::map<std::string_view, bool> subroutines_of(const VerilogTokens& tokens);

}  // namespace hone::detail
