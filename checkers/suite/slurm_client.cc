#include "hone/checkers/suite/slurm_client.h"

#include <algorithm>
#include <array>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <unistd.h>

#include "hone/checkers/process/program.h"
#include "hone/checkers/suite/worker.h"
#include "hone/core/diagnostics.h"
#include "hone/formalisms/shell_words.h"

namespace hone::cli::suite::slurm {
namespace {

std::string own_jobs() { return absl::StrCat("--user=", getuid()); }

/// The user's environment can filter what `squeue` lists and `scancel` cancels, and make `sbatch` wait.
std::vector<std::string> unfiltered(std::initializer_list<std::string> command) {
  std::vector<std::string> words{"env", "--unset=SBATCH_WAIT"};
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string setting = *entry;
    if (setting.starts_with("SQUEUE_") || setting.starts_with("SCANCEL_"))
      words.push_back("--unset=" + setting.substr(0, setting.find('=')));
  }
  words.insert(words.end(), command);
  return words;
}

/// The number that follows `name=` in Slurm's configuration.
std::optional<std::size_t> setting(std::string configuration, const std::string& name) {
  std::erase(configuration, ' ');
  const std::size_t found = configuration.find(name + "=");
  if (found == std::string::npos) return std::nullopt;
  return std::strtoul(configuration.c_str() + found + name.size() + 1, nullptr, 10);
}

}  // namespace

std::size_t array_limit() {
  for (const char* program : {"sbatch", "squeue", "scontrol", "scancel"}) {
    if (!process::find_program(program))
      throw InputError("--slurm", absl::StrCat("Slurm's '", program, "' is not on the PATH"));
  }
  const process::ProgramResult shown = process::run_program({"scontrol", "show", "config"});
  const std::optional<std::size_t> limit = setting(shown.out, "MaxArraySize");
  if (!limit)
    throw InputError("--slurm",
                     absl::StrCat("Slurm does not answer: ", absl::StripAsciiWhitespace(shown.err)));
  if (limit == 0U) throw InputError("--slurm", "this cluster allows no job arrays");
  return std::min(*limit, setting(shown.out, "max_array_tasks").value_or(*limit));
}

std::optional<std::map<Element, std::string>> queued() {
  const process::ProgramResult listed = process::run_program(
      unfiltered({"squeue", own_jobs(), "--all", "--array", "--noheader", "--format=%K|%j|%r"}));
  if (!listed.succeeded) return std::nullopt;
  std::map<Element, std::string> elements;
  for (const auto line : absl::StrSplit(listed.out, '\n')) {
    const std::vector<std::string> parts = absl::StrSplit(line, absl::MaxSplits('|', 2));
    if (std::size_t index = 0; parts.size() == 3 && absl::SimpleAtoi(parts[0], &index))
      elements.emplace(Element(parts[1], index), parts[2]);
  }
  return elements;
}

// `InvalidAccount` is not among these: without accounting, Slurm shows it for a while and then runs the job.
bool can_never_start(const std::string& reason) {
  constexpr std::array<std::string_view, 9> whole{
      "PartitionTimeLimit", "PartitionNodeLimit", "PartitionConfig",
      "BadConstraints",     "MaxMemPerLimit",     "AccountNotAllowed",
      "QOSNotAllowed",      "InvalidQOS",         "DependencyNeverSatisfied"};
  // Such as `QOSMaxWallDurationPerJobLimit`. A limit for a user or an account eases as other jobs end.
  const bool bounds_one_job = (reason.starts_with("QOSMax") || reason.starts_with("AssocMax")) &&
                              (absl::StrContains(reason, "PerJob") || absl::StrContains(reason, "PerNode"));
  return bounds_one_job || reason.starts_with("QOSMin") || std::ranges::count(whole, reason) > 0;
}

bool is_usual(const std::string& reason) {
  constexpr std::array<std::string_view, 7> usual{
      "", "None", "Priority", "Resources", "JobArrayTaskLimit", "Prolog", "Cleaning"};
  return std::ranges::count(usual, reason) > 0;
}

std::optional<std::string> submit(const std::string& name, const std::string& folder,
                                  const std::vector<std::string>& options, int lock) {
  std::vector<std::string> words = unfiltered({"sbatch"});
  words.insert(words.end(), options.begin(), options.end());
  // These come last, since the suite relies on them. A requeued element would repeat its finished runs.
  words.insert(words.end(),
               {"--job-name=" + name, "--chdir=" + folder, "--output=/dev/null", "--no-requeue"});
  // The script opens the log itself, as Slurm would take a % in the folder's name for a pattern.
  const std::string script =
      absl::StrCat("#!/bin/sh\ni=$SLURM_ARRAY_TASK_ID\nexec ", detail::quote_word(process::own_program()),
                   " ", kWorkerCommand, R"( 2>"$i.log" <"$i.runs" >>"$i.results")", "\n");
  const process::ProgramResult submitted = process::run_program(words, script, lock);
  if (submitted.succeeded) return std::nullopt;
  return std::string(absl::StripAsciiWhitespace(submitted.err));
}

void cancel(const std::string& name) {
  process::run_program(unfiltered({"scancel", own_jobs(), "--name=" + name}));
}

}  // namespace hone::cli::suite::slurm
