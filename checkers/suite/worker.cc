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

void require_unchanged(const Order& order, std::span<const StampedFile> files) {
  for (const auto& [path, stamp] : files) {
    if (stamp_of(std::filesystem::path(order.folder) / path) != stamp)
      throw InputError(path, "it changed while the suite ran; start the suite again");
  }
}

void add_inputs(const Order& order, const Execution& execution, Record& record) {
  for (const StampedFile& input : execution.inputs) {
    std::error_code ignored;
    if (std::filesystem::equivalent(std::filesystem::path(order.folder) / input.path, "/proc/self/fd/1",
                                    ignored))
      throw InputError(input.path, "this is an input, and cannot take the results");
    if (std::ranges::count(order.watched, input.path, &StampedFile::path) == 0)
      record.inputs.push_back(input.path);
  }
  record.inputs_key = Fingerprints("").of_inputs(record.inputs, order.folder, order.task_files);
  require_unchanged(order, execution.inputs);
}

/// Runs with one key and other inputs each keep their own output.
std::string with_inputs_key(std::string path, const Record& record) {
  if (!record.inputs_key.empty()) path.insert(path.rfind('.'), "-" + record.inputs_key);
  return path;
}

void save_output(const std::string& path, const Order& order, const Execution& execution) {
  std::string text = "$";
  for (const std::string& word : order.command) text += " " + detail::quote_word(word);
  text += "\n" + execution.out;
  if (!execution.err.empty()) text += "\n--- standard error ---\n" + execution.err;
  std::error_code ignored;
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(), ignored);
  write_file(path, text);
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

}  // namespace

ExitStatus work() {
  // So that `killall -9 hone` leaves it to clean up.
  prctl(PR_SET_NAME, "suite-worker");
  struct stat input{};
  const bool is_led = fstat(STDIN_FILENO, &input) == 0 && S_ISSOCK(input.st_mode);
  const int signals = process::open_stop_signals();
  const std::array alarms{signals, is_led ? STDIN_FILENO : -1};
  Executor executor;
  for (std::string buffer, line; !(line = next_line(buffer, signals)).empty();) {
    const Order order = read_order(line);
    require_unchanged(order, order.watched);
    const Execution execution = executor.run(order, alarms);
    if (execution.stopped_by == Limit::Cancelled) return Undecided;
    Record record = judge(order, execution);
    record.host = host_name();
    // A batch system or a shutdown signals each process in turn, and may have reached the run first.
    const bool may_be_cancelled = !execution.stopped_by && !record.is_solved() &&
                                  (!is_led || WIFSIGNALED(execution.status) ||
                                   absl::StrContains(record.detail, std::string(describe(Limit::Cancelled))));
    if (constexpr int patience_ms = 100; may_be_cancelled && process::is_readable(signals, patience_ms))
      return Undecided;
    require_unchanged(order, order.watched);
    add_inputs(order, execution, record);
    record.output = with_inputs_key(record.output, record);
    save_output(with_inputs_key(order.output_path, record), order, execution);
    append_record(STDOUT_FILENO, "the results file", record);
    if (is_led && !process::write_all(STDIN_FILENO, ".")) return Undecided;
  }
  return Holds;
}

}  // namespace hone::cli::suite
