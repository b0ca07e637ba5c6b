#pragma once

#include <string>
#include <string_view>

namespace hone::detail {

/// Yosys reads a design as a synthesis tool, which may ignore an index out of range and a `case` without a
/// match. This rewrites preprocessed Verilog so that Yosys gives it the meaning that it has in a simulator.
/// Each token stays in its line. Throws `Unsupported` where that cannot be done.
std::string as_simulated(std::string_view text);

}  // namespace hone::detail
