#pragma once

#include <set>
#include <string_view>

#include "hone/checkers/verilog/declarations.h"

namespace hone::detail {

/// Throws `Unsupported` on procedural code that Yosys accepts, but gives another meaning than a simulator.
void refuse_misread_statements(const VerilogTokens& tokens, const VerilogDeclarations& declarations);

std::set<std::string_view> subroutines_with_outputs(const VerilogTokens& tokens);

}  // namespace hone::detail
