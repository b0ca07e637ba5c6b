#pragma once

#include <optional>
#include <span>
#include <string>

#include "hone/checkers/process/program.h"
#include "hone/checkers/suite/processes.h"
#include "hone/checkers/suite/request.h"

namespace hone::cli::suite {

/// What a command did.
struct Execution {
  std::optional<Limit> stopped_by;
  int status = 0;   ///< As from `wait`.
  std::string out;  ///< Of a long output, only both ends.
  std::string err;
  std::vector<StampedFile> inputs;  ///< What hone has looked for.
  double cpu = 0;
  double wall = 0;
  double memory = 0;
};

/// Runs one command at a time, each in a process group of its own. The process that has it adopts all
/// orphans, and must have no other children.
class RunExecutor {
 public:
  RunExecutor();

  /// Returns when every process of the run is gone. It is cancelled once one of `cancellations` is readable.
  Execution run(const Request& request, std::span<const int> cancellations);

 private:
  process::Descriptor child_signals_;
  Descendants descendants_;
};

}  // namespace hone::cli::suite
