#include "hone/formalisms/paths.h"

#include <set>

#include <absl/strings/ascii.h>
#include <fnmatch.h>

namespace hone::detail {
namespace {

namespace fs = std::filesystem;

class Glob {
 public:
  Glob(const fs::path& folder, const fs::path& pattern)
      : folder_(folder.empty() ? "." : folder), parts_(pattern.begin(), pattern.end()) {
    match("", 0);
  }

  std::set<std::string> found;

 private:
  void match(const fs::path& path, std::size_t next) {
    std::error_code ignored;
    if (next == parts_.size()) {
      if (!path.empty() && fs::exists(folder_ / path, ignored)) found.insert(path.string());
      return;
    }
    const std::string& part = parts_[next];
    if (part.find_first_of("*?[") == std::string::npos || fs::exists(folder_ / path / part, ignored)) {
      match(path / part, next + 1);
      return;
    }
    if (part == "**") match(path, next + 1);
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_ / path, ignored)) {
      const fs::path name = entry.path().filename();
      if (fnmatch(part.c_str(), name.c_str(), FNM_PERIOD) != 0) continue;
      // A link to a folder could lead in a circle.
      const bool descends = part == "**" && entry.is_directory(ignored) && !entry.is_symlink(ignored);
      if (part != "**" || descends) match(path / name, descends ? next : next + 1);
    }
  }

  fs::path folder_;
  std::vector<std::string> parts_;
};

}  // namespace

std::string extension_of(const std::string& path) {
  const fs::path name = absl::AsciiStrToLower(path);
  return (name.extension() == ".gz" ? name.stem() : name).extension().string();
}

std::vector<std::string> expand_glob(const fs::path& folder, const std::string& pattern) {
  const Glob glob(folder, pattern);
  return {glob.found.begin(), glob.found.end()};
}

}  // namespace hone::detail
