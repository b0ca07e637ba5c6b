#pragma once

#include <string>
#include <vector>

#include "hone/checkers/suite/summary.h"

namespace hone::cli::suite {

/// The text, LaTeX and HTML reports all lay out these, so they cannot disagree.
struct SummaryTable {
  const char* id;
  const char* caption;
  /// With headings, each row is a name and numbers. Without, it is a label and a text.
  std::vector<std::string> headings = {};
  std::vector<std::vector<std::string>> rows = {};
};

/// The setup, the outcomes and the solved tasks.
std::vector<SummaryTable> tables_of(const Summary& summary);

std::string to_text(const Summary& summary);

}  // namespace hone::cli::suite
