#pragma once

#include <functional>
#include <string>
#include <vector>

#include "hone/checkers/portfolio/options/settings.h"
#include "hone/checkers/suite/request.h"
#include "hone/checkers/suite/tasks.h"

namespace hone::cli::suite {

/// A named configuration of hone, or another tool.
struct Configuration {
  std::string name;
  std::vector<std::string> words;  ///< The program, then hone's options or the tool's template.
  VerdictPatterns patterns = {};
  std::string version = {};
  /// What the options of this build name.
  std::vector<std::string> inputs = {};
  std::vector<std::string> outputs = {};

  bool is_hone() const { return patterns.empty(); }
};

/// Reads the options of `hone check`. Throws `InputError` on any other word.
using OptionParser = std::function<Settings(const std::vector<std::string>& words)>;

/// `common` goes to each configuration of hone. Throws `InputError` on a faulty one, or a missing program.
std::vector<Configuration> configurations_of(const Settings::ForSuite& settings,
                                             std::span<const std::string> common, const OptionParser& parse);

Provenance provenance_of(const Configuration& configuration, const std::string& digest);

/// Its program, and the files that its words name.
std::vector<std::string> files_of(const Configuration& configuration);

/// Sets the request's command. A tool may need links in `links_folder`, which are made.
void set_command(Request& request, const Configuration& configuration, const Task& task,
                 const std::string& links_folder);

}  // namespace hone::cli::suite
