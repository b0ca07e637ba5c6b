#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace hone::detail {

/// In lower case, with the dot. That of `a.C.gz` is `.c`.
std::string extension_of(const std::string& path);

/// The sorted paths that match, from `folder`. `**` stands for any number of folders. As in a shell, a
/// wildcard matches no name that starts with a dot.
std::vector<std::string> expand_glob(const std::filesystem::path& folder, const std::string& pattern);

}  // namespace hone::detail
