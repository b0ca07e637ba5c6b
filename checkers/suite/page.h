#pragma once

#include "hone/checkers/suite/summary.h"

namespace hone::cli::suite {

/// The HTML report, to be saved at `path`. Each record's `output` must be absolute.
std::string report_page(std::span<const Record> records, const Summary& summary, const std::string& path);

}  // namespace hone::cli::suite
