#pragma once

#include "hone/checkers/verilog/subroutines.h"

namespace hone::detail {

/// Yosys takes a block without an edge for logic that has settled. This throws `Unsupported` where a
/// simulator would see an old value instead, since the block does not run again when that changes. It also
/// does so where a loop reads what an earlier round has left in a variable of its body.
void refuse_stale_reads(const VerilogTokens& tokens, const VerilogDeclarations& declarations,
                        const VerilogSubroutines& subroutines);

}  // namespace hone::detail
