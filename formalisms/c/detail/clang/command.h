#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hone/formalisms/c/task.h"

namespace hone::c::front {

/// What Clang's driver is given to read a file, which comes from standard input.
std::vector<std::string> command_for(const Task::File& file, std::optional<DataModel> model);

/// Those of a file's arguments that say which machine it is for.
std::vector<std::string> library_arguments(const Task::File& file);

}  // namespace hone::c::front
