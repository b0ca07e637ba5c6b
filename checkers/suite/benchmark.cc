#include "hone/checkers/suite/benchmark.h"

#include <filesystem>

#include <absl/strings/str_cat.h>

namespace hone::cli::suite {
namespace {

namespace fs = std::filesystem;

Limits limits_of(const Settings& settings) {
  constexpr Seconds usual_time(60);
  constexpr std::size_t usual_memory = std::size_t{4000} << 20;
  // Past a year, a limit would only overflow the clocks that keep it.
  constexpr double longest = 3e7;
  const std::optional<Seconds> cpu = settings.suite.cpu_time;
  const Seconds wall = settings.timeout.value_or(cpu ? 2 * *cpu : usual_time);
  return {std::min(wall.count(), longest),
          std::min(cpu.value_or(wall * static_cast<double>(settings.suite.cores)).count(), longest),
          static_cast<double>(settings.memory_bytes.value_or(usual_memory) >> 20), settings.suite.cores};
}

std::vector<std::string> inputs_of(const Task& task) {
  std::vector<std::string> files = task.files;
  if (task.property_is_file) files.push_back(task.property);
  return files;
}

}  // namespace

Benchmark::Benchmark(std::vector<Task> tasks, std::vector<Configuration> configurations,
                     const Settings& settings)
    : tasks_(std::move(tasks)),
      configurations_(std::move(configurations)),
      limits_(limits_of(settings)),
      results_(ResultsFile::for_appending(settings.suite.results_file)),
      folder_(fs::absolute(results_.path()).string() + ".d"),
      working_folder_(fs::current_path().string()),
      fingerprints_(folder_ + "/digests"),
      records_(tasks_.size() * configurations_.size()),
      progress_(records_.size()) {
  for (const Configuration& configuration : configurations_) setups_.push_back(setup_of(configuration));
  runs_by_key_.reserve(records_.size());
  for (const Task& task : tasks_) {
    for (const std::string& setup : setups_) {
      keys_.push_back(key_of(task, setup));
      runs_by_key_.emplace(keys_.back(), keys_.size() - 1);
    }
  }
  resume();
  std::error_code ignored;
  fs::create_directories(folder_, ignored);
  fingerprints_.save();
  progress_.start_clock();
}

/// Programs count by their content, so that a suite can move.
std::string Benchmark::setup_of(const Configuration& configuration) {
  std::vector<std::string> parts{
      configuration.name, configuration.patterns.safe, configuration.patterns.unsafe,
      absl::StrCat(limits_.wall, " ", limits_.cpu, " ", limits_.memory, " ", limits_.cores)};
  parts.insert(parts.end(), configuration.words.begin() + 1, configuration.words.end());
  for (const std::string& file : configuration_files_.emplace_back(files_of(configuration)))
    parts.push_back(fingerprints_.of(file).digest);
  // It names the versions of the solvers, which are shared libraries.
  if (configuration.is_hone()) parts.push_back(configuration.version);
  if (!configuration.patterns.unknown.empty()) parts.push_back("unknown=" + configuration.patterns.unknown);
  // These tell Clang where headers are.
  for (const char* name : {"CPATH", "C_INCLUDE_PATH"}) {
    if (const char* value = std::getenv(name)) parts.push_back(absl::StrCat(name, "=", value));
  }
  return digest_of(parts);
}

std::string Benchmark::key_of(const Task& task, const std::string& setup) {
  std::vector<std::string> parts{setup, task.name, task.property_name, task.data_model,
                                 word_for(task.expected)};
  for (const std::string& file : inputs_of(task)) parts.push_back(fingerprints_.of(file).digest);
  return digest_of(parts);
}

bool Benchmark::has_current_inputs(std::size_t run, const Record& record) {
  const Task& task = tasks_[run / configurations_.size()];
  return fingerprints_.of_inputs(record.inputs, working_folder_, task.files) == record.inputs_key;
}

void Benchmark::resume() {
  std::vector<Record> stored = results_.read_new();
  results_.repair_end();
  // A report takes the last record of each run, so after a change is undone, the earlier one is appended
  // again.
  absl::flat_hash_map<std::string, std::size_t> last_others;
  std::vector<std::size_t> places(size());
  for (std::size_t place = 0; place < stored.size(); ++place) {
    Record& record = stored[place];
    if (const std::optional<std::size_t> run = run_with_key(record.key);
        run && has_current_inputs(*run, record)) {
      places[*run] = place;
      records_[*run] = std::move(record);
    } else {
      last_others[record.configuration + "\n" + record.problem()] = place;
    }
  }
  for (std::size_t run = 0; run < size(); ++run) {
    if (is_open(run)) continue;
    const Record& record = *records_[run];
    progress_.count(record.outcome);
    if (last_others.empty()) continue;
    const auto other = last_others.find(record.configuration + "\n" + record.problem());
    if (other != last_others.end() && other->second > places[run]) results_.append(record);
  }
}

std::vector<std::size_t> Benchmark::open_runs() const {
  std::vector<std::size_t> runs;
  for (std::size_t run = 0; run < size(); ++run) {
    if (is_open(run)) runs.push_back(run);
  }
  return runs;
}

std::optional<std::size_t> Benchmark::run_with_key(const std::string& key) const {
  const auto found = runs_by_key_.find(key);
  return found == runs_by_key_.end() ? std::nullopt : std::optional(found->second);
}

Request Benchmark::request(std::size_t run) {
  const Task& task = tasks_[run / configurations_.size()];
  const std::size_t which = run % configurations_.size();
  const Configuration& configuration = configurations_[which];
  const std::string output = absl::StrCat("/", keys_[run].substr(0, 2), "/", keys_[run], ".txt");
  Request request{
      .record = {keys_[run], setups_[which], configuration.name, task.name, task.property_name,
                 task.data_model, task.expected, limits_, fs::path(folder_).filename().string() + output,
                 provenance_of(configuration, fingerprints_.of(configuration.words[0]).digest)},
      .folder = working_folder_,
      .output_path = folder_ + output,
      .patterns = configuration.patterns,
      .task_files = task.files};
  set_command(request, configuration, task, folder_ + "/links");
  for (const std::vector<std::string>& files : {configuration_files_[which], inputs_of(task)}) {
    for (const std::string& file : files) request.watched.push_back({file, fingerprints_.of(file).stamp});
  }
  return request;
}

void Benchmark::catch_up() {
  for (Record& record : results_.read_new()) {
    const std::optional<std::size_t> run = run_with_key(record.key);
    if (!run || !is_open(*run)) continue;
    progress_.count(record.outcome);
    if (const std::string fault = fault_text(record); !fault.empty()) progress_.say(fault);
    records_[*run] = std::move(record);
  }
  progress_.refresh();
}

std::vector<Record> Benchmark::take_records() {
  std::vector<Record> finished;
  finished.reserve(records_.size());
  for (std::optional<Record>& record : records_) {
    if (record) finished.push_back(std::move(*record));
  }
  return finished;
}

}  // namespace hone::cli::suite
