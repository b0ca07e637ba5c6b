#include "hone/checkers/suite/worker.h"

#include <array>
#include <filesystem>
#include <iostream>

#include <absl/strings/match.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "hone/checkers/output/files.h"
#include "hone/checkers/process/signals.h"
#include "hone/checkers/suite/fingerprints.h"
#include "hone/checkers/suite/judge.h"
#include "hone/checkers/suite/results_file.h"
#include "hone/formalisms/shell_words.h"

namespace hone::cli::suite {
namespace {

/// Empty at the end of the input, and if a stop signal comes first.
std::string next_line(std::string& buffer, int signals) {
  while (buffer.find('\n') == std::string::npos) {
    std::array<pollfd, 2> sources{{{STDIN_FILENO, POLLIN, 0}, {signals, POLLIN, 0}}};
    if (poll(sources.data(), sources.size(), -1) < 0) continue;
    std::array<char, 1 << 14> chunk;
    const ssize_t count = sources[1].revents != 0 ? 0 : read(STDIN_FILENO, chunk.data(), chunk.size());
    if (count <= 0) return "";
    buffer.append(chunk.data(), static_cast<std::size_t>(count));
  }
  std::string line = buffer.substr(0, buffer.find('\n'));
  buffer.erase(0, line.size() + 1);
  return line;
}

void require_unchanged(const Request& request, std::span<const StampedFile> files) {
  for (const auto& [path, stamp] : files) {
    if (stamp_of(std::filesystem::path(request.folder) / path) != stamp)
      throw InputError(path, "it changed while the suite ran; start the suite again");
  }
}

void add_inputs(const Request& request, const Execution& execution, Record& record) {
  for (const StampedFile& input : execution.inputs) {
    std::error_code ignored;
    if (std::filesystem::equivalent(std::filesystem::path(request.folder) / input.path, "/proc/self/fd/1",
                                    ignored))
      throw InputError(input.path, "this is an input, and cannot take the results");
    if (std::ranges::count(request.watched, input.path, &StampedFile::path) == 0)
      record.inputs.push_back(input.path);
  }
  record.inputs_key = Fingerprints("").of_inputs(record.inputs, request.folder, request.task_files);
  require_unchanged(request, execution.inputs);
}

/// Runs with one key and other inputs each keep their own output.
std::string with_inputs_key(std::string path, const Record& record) {
  if (!record.inputs_key.empty()) path.insert(path.rfind('.'), "-" + record.inputs_key);
  return path;
}

void save_output(const std::string& path, const Request& request, const Execution& execution) {
  std::string text = "$";
  for (const std::string& word : request.command) text += " " + detail::quote_word(word);
  text += "\n" + execution.out;
  if (!execution.err.empty()) text += "\n--- standard error ---\n" + execution.err;
  std::error_code ignored;
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(), ignored);
  write_file(path, text);
}

}  // namespace

ExitStatus work() {
  // So that `killall -9 hone` leaves it to clean up.
  prctl(PR_SET_NAME, "suite-worker");
  struct stat input{};
  const bool has_coordinator = fstat(STDIN_FILENO, &input) == 0 && S_ISSOCK(input.st_mode);
  const int signals = process::open_stop_signals();
  const std::array cancellations{signals, has_coordinator ? STDIN_FILENO : -1};
  const Host host = this_host();
  RunExecutor executor;
  for (std::string buffer, line; !(line = next_line(buffer, signals)).empty();) {
    const Request request = read_request(line);
    require_unchanged(request, request.watched);
    const Execution execution = executor.run(request, cancellations);
    if (execution.stopped_by == Limit::Cancelled) return Undecided;
    Record record = judge(request, execution);
    record.host = host;
    // A batch system or a shutdown signals each process in turn, and may have reached the run first.
    const bool may_be_cancelled = !execution.stopped_by && !record.is_solved() &&
                                  (!has_coordinator || WIFSIGNALED(execution.status) ||
                                   absl::StrContains(record.detail, std::string(describe(Limit::Cancelled))));
    if (constexpr int patience_ms = 100; may_be_cancelled && process::is_readable(signals, patience_ms))
      return Undecided;
    require_unchanged(request, request.watched);
    add_inputs(request, execution, record);
    record.output = with_inputs_key(record.output, record);
    save_output(with_inputs_key(request.output_path, record), request, execution);
    append_record(STDOUT_FILENO, "the results file", record);
    if (has_coordinator && !process::write_all(STDIN_FILENO, ".")) return Undecided;
  }
  return Holds;
}

}  // namespace hone::cli::suite
