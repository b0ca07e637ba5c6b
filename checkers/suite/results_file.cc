#include "hone/checkers/suite/results_file.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <thread>

#include <absl/container/flat_hash_map.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "hone/checkers/output/files.h"

namespace hone::cli::suite {
namespace {

InputError failure(const std::string& path, const char* action) {
  return {path, std::string("cannot ") + action + " it: " + std::strerror(errno)};
}

bool is_blank(std::string_view line) { return line.find_first_not_of(" \t\r") == std::string_view::npos; }

bool is_torn_record(std::string_view line) {
  constexpr std::string_view start = R"({"version":1,"key":")";
  return line.starts_with(start) || start.starts_with(line);
}

}  // namespace

ResultsFile::ResultsFile(std::string path, int flags) : path_(std::move(path)) {
  constexpr mode_t anyone = 0666;
  std::error_code ignored;
  if (std::filesystem::exists(path_, ignored) && !std::filesystem::is_regular_file(path_, ignored))
    throw InputError(path_, "results must be in a regular file");
  file_ = process::Descriptor(open(path_.c_str(), flags | O_CLOEXEC, anyone));
  if (!file_.is_open()) throw failure(path_, flags == O_RDONLY ? "read" : "write");
}

ResultsFile ResultsFile::for_reading(const std::string& path) { return {path, O_RDONLY}; }

ResultsFile ResultsFile::for_appending(const std::string& path) {
  ResultsFile results(path, O_RDWR | O_CREAT | O_APPEND);
  // The workers of a suite that was just killed hold the lock until they have ended their runs.
  constexpr int tries = 600;
  for (int tried = 0; flock(results.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; ++tried) {
    if (tried == tries) throw InputError(path, "another hone suite is writing to it");
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return results;
}

void ResultsFile::refuse_or_warn(std::string_view line) const {
  constexpr std::size_t shown = 100;
  if (!has_records_ && !is_torn_record(line))
    throw InputError(path_, {lines_ + 1, 1}, line.substr(0, shown), "this is no result of hone suite");
  std::cerr << path_ << ":" << lines_ + 1 << ": warning: this line is damaged, and does not count\n";
}

std::vector<Record> ResultsFile::read_new() {
  const std::string bytes = file_.read_from(offset_);
  std::vector<Record> records;
  for (std::string_view rest = bytes; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    const bool is_ended = line.size() < rest.size();
    std::optional<Record> record;
    try {
      record = read_record(line);
    } catch (const std::out_of_range& later) {
      throw InputError(path_, {lines_ + 1, 1}, "", later.what());
    }
    if (record) {
      records.push_back(std::move(*record));
      has_records_ = true;
    } else if (!is_ended && is_torn_record(line)) {
      break;
    } else if (!is_blank(line)) {
      refuse_or_warn(line);
    }
    const std::size_t length = line.size() + (is_ended ? 1 : 0);
    rest.remove_prefix(length);
    offset_ += length;
    lines_ += is_ended ? 1 : 0;
  }
  return records;
}

void ResultsFile::repair_end() {
  if (!file_.read_from(offset_).empty() && ftruncate(descriptor(), static_cast<off_t>(offset_)) != 0)
    throw failure(path_, "write");
  if (offset_ > 0 && file_.read_from(offset_ - 1) != "\n" && !process::write_all(descriptor(), "\n"))
    throw failure(path_, "write");
}

void ResultsFile::append(const Record& record) const { append_record(descriptor(), path_, record); }

std::vector<Record> current_records(const std::string& path) {
  std::vector<Record> stored = ResultsFile::for_reading(path).read_new();
  if (stored.empty()) throw InputError(path, "it holds no results");
  absl::flat_hash_map<std::string, std::string> setups;
  absl::flat_hash_map<std::string, std::size_t> places;
  std::vector<Record> records;
  for (Record& record : stored) {
    setups[record.configuration] = record.setup;
    const auto [place, is_new] =
        places.try_emplace(record.configuration + "\n" + record.problem(), records.size());
    (is_new ? records.emplace_back() : records[place->second]) = std::move(record);
  }
  const std::size_t outdated = std::erase_if(
      records, [&](const Record& record) { return record.setup != setups[record.configuration]; });
  if (outdated > 0)
    std::cerr << path << ": warning: " << outdated
              << " runs with an earlier program or options are left out\n";
  return records;
}

void append_record(int descriptor, const std::string& name, const Record& record) {
  if (!process::write_all(descriptor, to_line(record))) throw failure(name, "write");
}

}  // namespace hone::cli::suite
