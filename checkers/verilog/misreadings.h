#pragma once

#include <set>
#include <string_view>

#include "hone/checkers/verilog/declarations.h"

namespace hone::detail {

/// Throws `Unsupported` on procedural code that Yosys accepts, but gives another meaning than a simulator.
void refuse_misread_statements(const VerilogTokens& tokens, const VerilogDeclarations& declarations);

/// The tasks that have outputs, and the functions that assign to a variable of the module.
std::set<std::string_view> writing_subroutines(const VerilogTokens& tokens,
                                               const VerilogDeclarations& declarations);

}  // namespace hone::detail
