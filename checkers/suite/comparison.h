#pragma once

#include <span>
#include <string>

#include "hone/checkers/suite/record.h"

namespace hone::cli::suite {

struct Comparison {
  std::string output;
  bool is_worse = false;  ///< A task was lost, or a verdict is wrong or has flipped.
};

/// Pairs configurations by name; or whatever their names, if each side has only one. Throws `InputError` if
/// the two have no run in common.
Comparison compare(std::span<const Record> before, std::span<const Record> after, bool as_json);

}  // namespace hone::cli::suite
