#pragma once

#include <string>
#include <string_view>
#include <vector>

/// How a run tells a suite which files it has looked for. The list does not go with the answer, since a run
/// that is killed or refuses its input has none. An older build of hone ignores the variable.
namespace hone::cli {

/// It has the number of a descriptor from `make_input_list`.
inline constexpr const char* kInputListVariable = "HONE_INPUT_LIST";

/// The size and the time of the last change, which are the same from every machine. Empty if it is missing.
std::string stamp_of(const std::string& path);

struct StampedFile {
  std::string path;
  std::string stamp;
};

/// Of the file as it is now.
std::string input_entry(const std::string& path);
std::vector<StampedFile> read_input_entries(std::string_view entries);

/// The descriptor of an empty list, in memory.
int make_input_list();
/// Does nothing outside a suite.
void append_to_input_list(std::string_view entry);

}  // namespace hone::cli
