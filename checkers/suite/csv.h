#pragma once

#include <span>
#include <string>

#include "hone/checkers/suite/column.h"

namespace hone::cli::suite {

/// A row for each run, in which a spreadsheet takes no cell for a formula.
std::string to_csv(std::span<const Record> records, std::span<const Column> columns);

}  // namespace hone::cli::suite
