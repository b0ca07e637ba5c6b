#pragma once

#include <string>
#include <vector>

#include "hone/checkers/cli/help.h"

namespace hone::cli {

/// Sets the options among the words, and returns the other words. Throws `InputError`.
std::vector<std::string> parse_options(const Command& command, std::vector<std::string> words,
                                       Options& options);

}  // namespace hone::cli
