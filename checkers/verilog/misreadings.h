#pragma once

#include "hone/checkers/verilog/subroutines.h"

namespace hone::detail {

/// Throws `Unsupported` on code that Yosys accepts, but gives another meaning than a simulator.
void refuse_misread_statements(const VerilogTokens& tokens, const VerilogDeclarations& declarations,
                               const VerilogSubroutines& subroutines);

}  // namespace hone::detail
