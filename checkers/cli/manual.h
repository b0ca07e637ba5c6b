#pragma once

#include "hone/checkers/cli/help.h"

/// What is installed beside the binary, made from the option table.
namespace hone::cli {

std::string man_page(OptionTable table);
std::string bash_completion(OptionTable table);

}  // namespace hone::cli
