#pragma once

#include <string>

#include "hone/formalisms/circuit/design.h"

namespace hone::detail {

/// The paths of the files that the script uses. None needs quotes.
struct YosysFiles {
  std::string mappings;  ///< It holds `yosys_mappings`.
  /// The rest get the parts of a `YosysExport`.
  std::string btor2;
  std::string info;
  std::string covers;
  std::string liveness;
  std::string fairness;
  std::string global_registers;
};

/// Errors that name these are about what hone cannot model.
inline constexpr const char* kComparesWithX = "hone_compares_with_x";
inline constexpr const char* kNegativeAddresses = "r:OFFSET<0";
inline constexpr const char* kSeveralEdges = "a:hone_enable";

std::string yosys_mappings(Clocking clocking);
/// The commands from an elaborated design to its export.
std::string yosys_script(const YosysFiles& files, Clocking clocking);

}  // namespace hone::detail
