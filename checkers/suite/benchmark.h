#pragma once

#include <absl/container/flat_hash_map.h>

#include "hone/checkers/portfolio/options/settings.h"
#include "hone/checkers/suite/configurations.h"
#include "hone/checkers/suite/fingerprints.h"
#include "hone/checkers/suite/progress_bar.h"
#include "hone/checkers/suite/results_file.h"

namespace hone::cli::suite {

/// Each configuration on each task, and which of these runs the results file holds. Runs are numbered task by
/// task.
class Benchmark {
 public:
  Benchmark(std::vector<Task> tasks, std::vector<Configuration> configurations, const Settings& settings);

  const Limits& limits() const { return limits_; }
  /// Beside the results file, for outputs and all else that a suite keeps.
  const std::string& folder() const { return folder_; }
  ResultsFile& results() { return results_; }
  ProgressBar& progress() { return progress_; }

  std::size_t size() const { return keys_.size(); }
  std::vector<std::size_t> open_runs() const;
  bool is_open(std::size_t run) const { return !records_[run]; }
  std::optional<std::size_t> run_with_key(const std::string& key) const;
  Request request(std::size_t run);
  /// Whether the files that the record's run has looked for are still as they were.
  bool has_current_inputs(std::size_t run, const Record& record);

  /// Takes in what has been appended to the results, and tells of each fault.
  void catch_up();
  std::vector<Record> take_records();

 private:
  std::string setup_of(const Configuration& configuration);
  std::string key_of(const Task& task, const std::string& setup);
  void resume();

  std::vector<Task> tasks_;
  std::vector<Configuration> configurations_;
  Limits limits_;
  ResultsFile results_;
  std::string folder_;
  std::string working_folder_;
  Fingerprints fingerprints_;
  std::vector<std::vector<std::string>> configuration_files_;
  std::vector<std::string> setups_;
  std::vector<std::string> keys_;
  absl::flat_hash_map<std::string, std::size_t> runs_by_key_;
  std::vector<std::optional<Record>> records_;
  ProgressBar progress_;
};

/// Each returns once no run is open, or a stop signal has come on `signals`. The second also gives up on runs
/// that are lost again and again.
void run_locally(Benchmark& benchmark, const Settings& settings, int signals);
void run_on_slurm(Benchmark& benchmark, const Settings& settings, int signals);

}  // namespace hone::cli::suite
