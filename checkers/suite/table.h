#pragma once

#include <span>
#include <string>
#include <vector>

#include "hone/formalisms/source.h"

/// Tables as spreadsheets save and open them.
namespace hone::cli::suite {

struct Cell {
  std::string text;
  std::size_t offset;
};
using Row = std::vector<Cell>;

/// Separated by tabs, commas or semicolons, whichever the first row has most of. Blank rows are left out.
std::vector<Row> read_table(const Source& source);

/// One line of CSV, in which no cell is taken for a formula.
std::string csv_line(std::span<const std::string> cells);

}  // namespace hone::cli::suite
