#pragma once

#include <string>

namespace hone::cli {

/// Whether a file name asks for a picture rather than DOT text.
bool is_svg(const std::string& path);

/// Throws `InputError` unless Graphviz's `dot` is on the PATH.
void require_graphviz();

/// Runs `dot`, which dies with this process. Throws `InputError` if it fails.
std::string to_svg(const std::string& dot);

}  // namespace hone::cli
