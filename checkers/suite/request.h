#pragma once

#include <string>
#include <vector>

#include "hone/checkers/output/input_list.h"
#include "hone/checkers/suite/record.h"

namespace hone::cli::suite {

/// What another tool prints for each verdict. hone has none.
struct VerdictPatterns {
  std::string safe;
  std::string unsafe;
  std::string unknown;

  bool empty() const { return safe.empty() && unsafe.empty(); }
};

/// All that a worker needs for a run. Both ends are the same program, so it has no version.
struct Request {
  Record record;  ///< Up to its outcome.
  std::vector<std::string> command;
  std::string folder;        ///< To run in.
  std::string links_folder;  ///< To be open as `kLinksDescriptor`, unless it is empty.
  std::string output_path;
  VerdictPatterns patterns;
  std::vector<StampedFile> watched;  ///< The files that the key stands for.
  std::vector<std::string> task_files;

  bool is_hone() const { return patterns.empty(); }
};

inline constexpr int kLinksDescriptor = 9;

std::string to_line(const Request& request);
Request read_request(std::string_view line);

}  // namespace hone::cli::suite
