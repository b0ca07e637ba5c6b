#pragma once

#include <string>

#include "hone/checkers/suite/summary.h"

namespace hone::cli::suite {

/// Floating tables to `\input`, which need the package booktabs.
std::string to_latex(const Summary& summary);

}  // namespace hone::cli::suite
