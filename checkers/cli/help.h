#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "hone/checkers/portfolio/options/option_table.h"

namespace hone::cli {

using OptionTable = std::span<const OptionInfo>;

struct Command {
  std::string name;
  std::string arguments;
  std::string summary;
  std::vector<OptionInfo::Group> groups;
  std::vector<std::string> borrowed = {};  ///< Single options of other groups.

  bool takes(const OptionInfo& option) const;
};

struct OptionGroup {
  OptionInfo::Group group;
  const char* title;
};

/// What stands in place of a command.
inline constexpr std::array<std::pair<const char*, const char*>, 4> kLoneFlags{
    {{"--version", "Name this build and its solvers"},
     {"--reference", "Print all options as Markdown"},
     {"--man", "Print the manual page"},
     {"--completion", "Print the completion script for bash"}}};
inline constexpr const char* kExitStatuses =
    "0 holds, 1 violated, 2 bad input or usage, 3 unknown, 70 internal fault";

std::vector<Command> commands();
std::span<const OptionGroup> option_groups();
/// The commands that take the group; and the options, for one that takes only some.
std::vector<std::string> takers_of(OptionInfo::Group group, OptionTable table);
/// Its names with their dashes.
std::vector<std::string> flags_of(const OptionInfo& option);

std::string general_help();
std::string command_help(const Command& command, OptionTable table);
/// docs/options.md.
std::string reference_page(OptionTable table);

}  // namespace hone::cli
