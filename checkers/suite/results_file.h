#pragma once

#include <string>
#include <vector>

#include "hone/checkers/process/program.h"
#include "hone/checkers/suite/record.h"

namespace hone::cli::suite {

/// A file of records that others may be appending to. Its functions throw `InputError`.
class ResultsFile {
 public:
  static ResultsFile for_reading(const std::string& path);
  /// Makes the file if need be, and locks it for as long as any process has its descriptor.
  static ResultsFile for_appending(const std::string& path);

  const std::string& path() const { return path_; }
  int descriptor() const { return file_.get(); }

  /// Those that have come since the last call. A damaged line gets a warning, unless it is the first, which
  /// shows that this is no results file.
  std::vector<Record> read_new();
  /// After `read_new`, and while nobody else writes: ends the last line, or drops it if a kill has torn it.
  void repair_end();
  void append(const Record& record) const;

 private:
  ResultsFile(std::string path, int flags);
  void refuse_or_warn(std::string_view line) const;

  std::string path_;
  process::Descriptor file_;
  std::size_t offset_ = 0;
  std::uint32_t lines_ = 0;
  bool has_records_ = false;
};

/// The last record of each run, for the last setup of each configuration.
std::vector<Record> current_records(const std::string& path);

/// In one write, so that several processes can share the file. Throws `InputError` about `name`.
void append_record(int descriptor, const std::string& name, const Record& record);

}  // namespace hone::cli::suite
