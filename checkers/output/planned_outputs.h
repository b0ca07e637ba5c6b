#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

#include "hone/checkers/portfolio/options/settings.h"

namespace hone::cli {

/// The files that a command may write. Each file that it reads is held against them, so that no output
/// replaces an input, under whichever name. Its functions throw `InputError`.
class PlannedOutputs {
 public:
  /// A long search must not end in finding that its result cannot be saved, so that is tried here. An empty
  /// path is no output, and one that ends in a slash is a folder for traces.
  explicit PlannedOutputs(std::vector<std::string> paths);

  /// Also keeps the inputs from what another process is going to write.
  void add_foreign(const std::string& path);
  /// Throws if it is one of the outputs. `-` is standard input.
  void protect(const std::string& input) const;
  void write(const std::string& path, std::string_view content) const;

 private:
  struct Existing {
    std::string path;
    dev_t device;
    ino_t inode;
  };

  std::vector<std::string> paths_;
  std::vector<Existing> existing_;
};

/// The files that the options name, for any command but `suite`.
std::vector<std::string> outputs_named_by(const Settings& settings);
std::vector<std::string> inputs_named_by(const Settings& settings);
/// A slip such as `--evidence *.c` would otherwise destroy a file that the run does not read. Throws
/// `InputError` if an output that is no model would replace one.
void refuse_to_replace_models(const Settings& settings);

}  // namespace hone::cli
