#pragma once

#include <string_view>
#include <vector>

#include "hone/formalisms/formats.h"

namespace hone::detail {

/// The text that `read_verilog -ppdump` has written into its log.
std::string_view preprocessed_text(std::string_view log);
/// Each file keeps its lines, and has a bare `` `include `` where it included another.
std::vector<Source> preprocessed_files(std::string_view text);
/// Within the file that the offset falls into.
Position position_in_preprocessed(std::string_view text, std::size_t offset);

}  // namespace hone::detail
