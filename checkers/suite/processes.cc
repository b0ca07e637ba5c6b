#include "hone/checkers/suite/processes.h"

#include <csignal>
#include <filesystem>
#include <fstream>
#include <optional>

#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <unistd.h>

#include "hone/checkers/process/machine.h"

namespace hone::cli::suite {
namespace {

std::vector<pid_t> all_processes() {
  std::vector<pid_t> ids;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    if (pid_t id = 0; absl::SimpleAtoi(entry.path().filename().string(), &id)) ids.push_back(id);
  }
  return ids;
}

std::optional<ProcessStatus> status_of(pid_t id) {
  std::string text;
  std::ifstream file(absl::StrCat("/proc/", id, "/stat"));
  std::getline(file, text, '\0');
  // The second field is a name in parentheses, and may hold anything.
  const std::size_t name_end = text.rfind(") ");
  if (name_end == std::string::npos) return std::nullopt;
  const std::vector<std::string> fields = absl::StrSplit(text.substr(name_end + 2), ' ');
  const auto field = [&](std::size_t number_in_manual) { return std::stol(fields.at(number_in_manual - 3)); };
  const auto ticks = static_cast<double>(field(14) + field(15) + field(16) + field(17));
  return ProcessStatus{id, static_cast<pid_t>(field(4)), static_cast<pid_t>(field(6)),
                       ticks / static_cast<double>(sysconf(_SC_CLK_TCK)),
                       static_cast<std::size_t>(field(24) * sysconf(_SC_PAGESIZE))};
}

}  // namespace

std::vector<ProcessStatus> Descendants::list() {
  absl::flat_hash_set<pid_t> unrelated{0};
  std::vector<ProcessStatus> open;
  for (const pid_t id : all_processes()) {
    if (unrelated_.contains(id)) {
      unrelated.insert(id);
    } else if (const auto status = id == getpid() ? std::nullopt : status_of(id)) {
      open.push_back(*status);
    }
  }
  absl::flat_hash_set<pid_t> related{getpid()};
  std::vector<ProcessStatus> found;
  const auto settle = [&](const ProcessStatus& process) {
    if (unrelated.contains(process.parent)) return unrelated.insert(process.id).second;
    if (!related.contains(process.parent)) return false;
    found.push_back(process);
    return related.insert(process.id).second;
  };
  while (std::erase_if(open, settle) > 0) {
  }
  unrelated_ = std::move(unrelated);
  return found;
}

void kill_session(pid_t session) {
  // Another pass finds what was forked during this one.
  absl::flat_hash_set<pid_t> killed;
  for (bool found = true; std::exchange(found, false);) {
    for (const pid_t id : all_processes()) {
      const auto status = status_of(id);
      if (!status || status->session != session || !killed.insert(id).second) continue;
      kill(id, SIGKILL);
      found = true;
    }
  }
}

// The true count walks the page tables, so it is made only if it could raise the peak, and not too often.
void MemoryPeak::sample(const std::vector<ProcessStatus>& processes) {
  constexpr int rest_per_count = 20;
  std::size_t sum = 0;
  for (const ProcessStatus& process : processes) {
    note(process.resident_bytes);
    sum += process.resident_bytes;
  }
  const auto now = std::chrono::steady_clock::now();
  if (sum <= bytes_ || now < next_count_) return;
  sum = 0;
  for (const ProcessStatus& process : processes) sum += process::proportional_bytes(process.id);
  note(sum);
  next_count_ = now + rest_per_count * (std::chrono::steady_clock::now() - now);
}

}  // namespace hone::cli::suite
