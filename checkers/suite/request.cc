#include "hone/checkers/suite/request.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

namespace hone::cli::suite {

// Paths need not be UTF-8, so JSON cannot carry them.
std::string to_line(const Request& request) {
  std::vector<std::string> parts{to_line(request.record),
                                 request.folder,
                                 request.links_folder,
                                 request.output_path,
                                 request.patterns.safe,
                                 request.patterns.unsafe,
                                 std::to_string(request.watched.size())};
  for (const auto& [path, stamp] : request.watched) parts.insert(parts.end(), {path, stamp});
  parts.push_back(std::to_string(request.task_files.size()));
  parts.insert(parts.end(), request.task_files.begin(), request.task_files.end());
  parts.push_back("?" + request.patterns.unknown);
  parts.insert(parts.end(), request.command.begin(), request.command.end());
  const auto append = [](std::string* out, const std::string& part) { *out += absl::CEscape(part); };
  return absl::StrJoin(parts, "\t", append) + "\n";
}

Request read_request(std::string_view line) {
  std::vector<std::string> parts = absl::StrSplit(std::string(line), '\t');
  for (std::string& part : parts) absl::CUnescape(std::string(part), &part);
  std::size_t taken = 0;
  const auto next = [&] { return parts.at(taken++); };
  Request request{.record = read_record(next()).value(),
                  .folder = next(),
                  .links_folder = next(),
                  .output_path = next(),
                  .patterns = {next(), next()}};
  for (std::size_t left = std::stoul(next()); left > 0; --left) request.watched.push_back({next(), next()});
  // A job may have been left in the queue by an earlier release, whose command starts here.
  std::size_t files = 0;
  if (absl::SimpleAtoi(parts.at(taken), &files)) ++taken;
  while (request.task_files.size() < files) request.task_files.push_back(next());
  if (parts.at(taken).starts_with('?')) request.patterns.unknown = next().substr(1);
  request.command.assign(parts.begin() + static_cast<std::ptrdiff_t>(taken), parts.end());
  return request;
}

}  // namespace hone::cli::suite
