#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "hone/checkers/portfolio/options/settings.h"
#include "hone/checkers/registry.h"

namespace hone {

/// One row of the table that drives `Options::set`, the flags, `--help` and docs/options.md.
struct OptionInfo {
  /// Which commands take an option follows from its group.
  enum class Group : std::uint8_t {
    Input,
    Limits,
    Search,
    Report,
    Output,
    Export,
    C,
    Cbmc,
    Sarif,
    COutput,
    Compiler,
    Contracts,
    Sysml,
    Seed,
    Suite,
    Slurm,
    Bits,
    Liveness,
    Diagrams,
    Traces
  };
  struct Choice {
    std::vector<std::string> names;  ///< The first is the usual one.
    std::string help;
  };

  Group group;
  std::vector<std::string> names;  ///< Without dashes in front; the first is the usual one.
  std::string value_name;          ///< Empty for a switch.
  std::string help;
  /// Throws `std::invalid_argument`, saying what it takes.
  std::function<void(Settings&, std::string_view value)> apply;
  std::vector<Choice> choices = {};
  std::string if_bare = {};  ///< If not empty, the value when the flag is given without one.
  bool adds_up = false;      ///< Each use counts, not only the last.
  /// Only for an option that a row of the registry brings: its value unless it is set.
  std::optional<std::string> fallback = {};
};

/// Throws as `Options(Registry)` does.
std::vector<OptionInfo> option_table(const Registry& registry);

}  // namespace hone
