#pragma once

#include <string_view>
#include <vector>

#include "hone/formalisms/formats.h"

namespace hone::detail {

/// From the log of `read_verilog -ppdump`. Each file keeps its lines, and has a bare `` `include `` where it
/// included another.
std::vector<Source> preprocessed_files(std::string_view log);

}  // namespace hone::detail
