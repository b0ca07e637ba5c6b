#pragma once

#include <span>
#include <string>
#include <vector>

#include "hone/checkers/options.h"

namespace hone::cli {

struct Command {
  std::string name;
  std::string arguments;
  std::string summary;
  std::vector<OptionInfo::Group> groups;

  bool takes(const OptionInfo& option) const;
};

std::vector<Command> commands();

std::string general_help();
std::string command_help(const Command& command);
/// docs/options.md.
std::string reference_page();

}  // namespace hone::cli
