#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hone/formalisms/source.h"

namespace hone::detail {

/// One of BenchExec's `.yml` files. Its paths start at its folder.
struct TaskDefinition {
  struct Property {
    std::string file;
    std::optional<bool> holds;
  };

  std::vector<std::string> files;
  std::vector<Property> properties;
  std::string language;    ///< Empty if it is not given, like the next.
  std::string data_model;  ///< `ILP32` or `LP64`.
  /// The first that is not one of SV-COMP's, with its offset. Other tools may know it.
  std::optional<std::pair<std::size_t, std::string>> unknown_key;
};

/// Tells it from other YAML, such as a witness.
bool is_task_definition(const Source& source);

/// Throws `InputError`, and `Unsupported` on a later version of the format.
TaskDefinition read_task_definition(const Source& source);

}  // namespace hone::detail
