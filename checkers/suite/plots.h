#pragma once

#include <string>

#include "hone/checkers/suite/summary.h"

namespace hone::cli::suite {

/// As SVG: the CPU time of the n-th fastest solved run, for each configuration and the virtual best.
std::string cactus_plot(const Summary& summary);

/// As SVG: the CPU times of two configurations, on each task that both have run.
std::string scatter_plot(const Totals& across, const Totals& up);

}  // namespace hone::cli::suite
