#pragma once

#include <optional>
#include <set>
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
  bool has_own_property = false;  ///< Its format states the property within the model.
};

/// All that a suite knows of formats. Each is in lower case, with the dot.
struct Extensions {
  std::set<std::string> of_models;
  std::set<std::string> with_own_property;
};

/// Each source is a folder, a glob, a table, a task definition, a `.set` file or a model. `property` selects
/// among those of a task definition, and goes to the tasks that have none. No task appears twice.
/// No file on the way may be among the outputs.
std::vector<Task> gather_tasks(std::span<const std::string> sources,
                               const std::optional<std::string>& property, const Extensions& extensions,
                               const PlannedOutputs& outputs);

}  // namespace hone::cli::suite
