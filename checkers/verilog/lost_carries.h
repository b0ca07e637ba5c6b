#pragma once

#include <cstddef>

#include "hone/checkers/verilog/subroutines.h"

/// In some places Yosys computes an expression in its own width, where Verilog first extends the operands to
/// the width of the place.
namespace hone::detail {

/// Whether the value of the expression can depend on that.
bool depends_on_width(const VerilogTokens& tokens, std::size_t start, std::size_t end);

/// Whether the expression around this operand would lose a carry in its own width, and lets that be seen.
/// Yosys takes a cast to be as wide as what is cast, and then keeps the carry.
bool shows_its_width(const VerilogTokens& tokens, const VerilogDeclarations& declarations, std::size_t start,
                     std::size_t end);

/// Throws `Unsupported` on such a constant in the label of a `case`, in a parameter or a port of an instance,
/// or as an argument whose width is not known.
void refuse_narrow_constants(const VerilogTokens& tokens, const VerilogDeclarations& declarations,
                             const VerilogSubroutines& subroutines);

}  // namespace hone::detail
