#pragma once

#include <string>

namespace hone::cli {

/// This release, its solvers, and what this build lacks.
std::string version_text();

}  // namespace hone::cli
