#pragma once

#include <functional>
#include <string>
#include <vector>

#include "hone/checkers/options/settings.h"
#include "hone/checkers/suite/record.h"
#include "hone/checkers/suite/tasks.h"

namespace hone::cli::suite {

/// A named configuration of hone, or another tool.
struct Contender {
  std::string name;
  std::vector<std::string> words;  ///< The program, then hone's options or the tool's template.
  std::string safe = {};           ///< The patterns of a tool.
  std::string unsafe = {};
  /// What the options of this build name.
  std::vector<std::string> inputs = {};
  std::vector<std::string> outputs = {};

  bool is_hone() const { return safe.empty() && unsafe.empty(); }
};

/// Reads the options of `hone check`. Throws `InputError` on any other word.
using OptionParser = std::function<Settings(const std::vector<std::string>& words)>;

/// `common` goes to each configuration of hone. Throws `InputError` on a faulty one, or a missing program.
std::vector<Contender> contenders_of(const Settings::ForSuite& settings, std::span<const std::string> common,
                                     const OptionParser& parse);

/// Its program, and the files that its words name.
std::vector<std::string> files_of(const Contender& contender);

/// Sets the order's command. A tool may need links in `links_folder`, which are made.
void set_command(Order& order, const Contender& contender, const Task& task, std::size_t cores,
                 const std::string& links_folder);

}  // namespace hone::cli::suite
