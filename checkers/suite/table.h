#pragma once

#include <string>
#include <vector>

#include "hone/formalisms/source.h"

/// Tables as spreadsheets save them.
namespace hone::cli::suite {

struct Cell {
  std::string text;
  std::size_t offset;
};
using Row = std::vector<Cell>;

/// Separated by tabs, commas or semicolons, whichever the first row has most of. Blank rows are left out.
std::vector<Row> read_table(const Source& source);

}  // namespace hone::cli::suite
