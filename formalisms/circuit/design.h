#pragma once

#include <string>
#include <vector>

#include <absl/functional/function_ref.h>

#include "hone/formalisms/formats.h"

namespace hone {

/// What Yosys makes of a design, once each check is an assertion with a public name.
struct YosysExport {
  /// A check without a label gets this, and a number.
  static constexpr const char* kUnnamed = "hone_check_";
  /// A liveness or fairness check fails where its goal holds, and one with this suffix where it is enabled.
  static constexpr const char* kEnabled = ".hone_enabled";

  /// The start of the name of a signal that is not the user's.
  static constexpr const char* kHelper = "hone_helper_";

  std::string btor2;
  std::string info;  ///< As from `write_btor -i`.
  /// The checks that were no assertions, as from `select -list`.
  std::string covers;
  std::string liveness;
  std::string fairness;
  std::string global_registers;           ///< Those of `$global_clock`.
  std::vector<Source> preprocessed = {};  ///< The files, as Yosys counts their lines.
  std::vector<std::string> warnings = {};
};

enum class Clocking : std::uint8_t {
  OneEdge,  ///< Each step is a cycle of the clock.
  Sampled   ///< Clocks are signals like any other, and a register changes in a step in which its own has an
            ///< edge.
};

/// It asks for `Sampled` only if `OneEdge` would not be true to the design.
Problem read_design(Context& ctx, const Source& first, const ReadOptions& options,
                    absl::FunctionRef<YosysExport(Clocking)> translate);

}  // namespace hone
