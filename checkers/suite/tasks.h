#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hone/checkers/output/planned_outputs.h"
#include "hone/checkers/verifier.h"

namespace hone::cli::suite {

struct Task {
  std::string name;                ///< The same from whichever folder the suite is run.
  std::vector<std::string> files;  ///< Absolute, as are the paths below.
  std::string property = {};       ///< A path, the property itself, or nothing.
  bool property_is_file = false;
  std::string property_name = {};  ///< As the user wrote it.
  std::string data_model = {};
  Verdict expected = Verdict::Unknown;
  bool property_is_ltl = false;
};

/// Each source is a folder, a glob, a table, a task definition, a `.set` file or a model. `property` selects
/// among those of a task definition, and goes to the tasks that have none. No task appears twice.
/// No file on the way may be among the outputs.
std::vector<Task> gather_tasks(std::span<const std::string> sources,
                               const std::optional<std::string>& property, const PlannedOutputs& outputs);

}  // namespace hone::cli::suite
