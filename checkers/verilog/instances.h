#pragma once

#include <cstddef>
#include <set>
#include <vector>

#include "hone/checkers/verilog/declarations.h"
#include "hone/checkers/verilog/statements.h"

namespace hone::detail {

/// The ports or the parameters of one instance.
struct Connections {
  std::size_t module;    ///< The name in its definition.
  std::size_t instance;  ///< Its name, or the `#` before its parameters.
  std::vector<TokenRange> items;
};

std::vector<Connections> connections_in(const VerilogTokens& tokens);

/// Throws `Unsupported` on an interface that is connected by position, which Yosys leaves open.
void refuse_unnamed_interfaces(const VerilogTokens& tokens);

/// Each `'1` that is the whole value of an instance's parameter, and is to fill the width of that. Throws
/// `Unsupported` where the parameter may have none.
std::set<std::size_t> ones_for_parameters(const VerilogTokens& tokens,
                                          const VerilogDeclarations& declarations);

}  // namespace hone::detail
