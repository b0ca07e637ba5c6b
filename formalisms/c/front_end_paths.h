#pragma once

#include <string>
#include <vector>

namespace hone::c::front {

/// Where the module that links Clang may be, in the order to try. A bare name is for the dynamic linker to
/// find, and any other relative path starts at the running program's folder. It is empty in a build without
/// Clang. The build system writes the definition.
std::vector<std::string> module_paths();

}  // namespace hone::c::front
