#include <filesystem>
#include <iostream>

#include <absl/strings/str_join.h>

#include "hone/checkers/cli/arguments.h"
#include "hone/checkers/cli/commands.h"
#include "hone/checkers/output/files.h"
#include "hone/checkers/process/signals.h"
#include "hone/checkers/suite/benchmark.h"
#include "hone/checkers/suite/comparison.h"
#include "hone/checkers/suite/pattern.h"
#include "hone/checkers/suite/report_files.h"
#include "hone/checkers/suite/summary_tables.h"

namespace hone::cli {
namespace suite {
namespace {

namespace fs = std::filesystem;

Extensions extensions_of(const Options& options) {
  Extensions extensions;
  for (const Format& format : options.registry().formats) {
    extensions.of_models.insert(format.extensions.begin(), format.extensions.end());
    if (format.states_own_property)
      extensions.with_own_property.insert(format.extensions.begin(), format.extensions.end());
  }
  // Such a file in a folder of models is more likely to be evidence or a report.
  extensions.of_models.erase(".json");
  return extensions;
}

OptionParser parser_like(const Options& options) {
  return [&options](const std::vector<std::string>& words) {
    Options fresh = options.cleared();
    const std::vector<std::string> files = parse_options(commands()[0], words, fresh);
    if (!files.empty()) throw InputError(files[0], "a configuration holds only options of 'hone check'");
    return fresh.settings();
  };
}

void keep_selected(auto& items, const Settings& settings, auto name) {
  if (settings.suite.only.empty()) return;
  const Pattern pattern("--only", settings.suite.only);
  std::erase_if(items, [&](const auto& item) { return !pattern.find_in(item.*name); });
  if (items.empty()) throw InputError("--only", "no task matches it");
}

void make_outputs_absolute(std::span<Record> records, const std::string& results_path) {
  const std::string folder = fs::weakly_canonical(fs::absolute(results_path).parent_path()).string() + "/";
  for (Record& record : records) record.output.insert(0, folder);
}

std::vector<Record> stored(const std::string& path, const Settings& settings) {
  std::vector<Record> records = current_records(path);
  keep_selected(records, settings, &Record::task);
  make_outputs_absolute(records, path);
  return records;
}

/// A name that several files use gets the file's name in front.
std::vector<Record> joined(std::span<const std::string> paths, const Settings& settings) {
  std::vector<std::vector<Record>> files;
  std::map<std::string, std::set<std::size_t>> users;
  for (const std::string& path : paths) {
    files.push_back(stored(path, settings));
    for (const Record& record : files.back()) users[record.configuration].insert(files.size());
  }
  std::vector<Record> all;
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (Record& record : files[i]) {
      if (users[record.configuration].size() > 1)
        record.configuration.insert(0, fs::path(paths[i]).replace_extension().string() + ":");
      all.push_back(std::move(record));
    }
  }
  return all;
}

/// What the suite and its runs write, none of which is a file of a configuration.
PlannedOutputs all_outputs(PlannedOutputs outputs, std::span<const Configuration> configurations,
                           const Settings& settings) {
  outputs.add_foreign(settings.suite.results_file);
  for (const Configuration& configuration : configurations) {
    for (const std::string& path : configuration.outputs) outputs.add_foreign(path);
  }
  for (const Configuration& configuration : configurations) {
    for (const std::string& path : files_of(configuration)) outputs.protect(path);
    for (const std::string& path : configuration.inputs) outputs.protect(path);
  }
  return outputs;
}

std::vector<Column> columns_of(const Settings& settings) {
  return {settings.suite.columns.begin(), settings.suite.columns.end()};
}

/// Which statistics there are depends on the engines, so a misspelt one shows only in the results.
void warn_of_empty_columns(std::span<const Record> records, std::span<const Column> columns) {
  for (const Column& column : columns) {
    if (std::ranges::any_of(records, [&](const Record& record) { return column.of(record).has_value(); }))
      continue;
    std::set<std::string> known;
    for (const Record& record : records) {
      for (const auto& [name, value] : record.stats) known.insert(name);
    }
    std::cerr << "--column: warning: no run has the statistic '" << column.statistic()
              << "'; the results hold " << (known.empty() ? "none" : absl::StrJoin(known, ", ")) << '\n';
  }
}

ExitStatus report(std::span<const Record> records, const Settings& settings, const ReportFiles& files,
                  bool knows_all_inputs, std::span<const std::string> names = {}) {
  const Summary summary = summarise(records, columns_of(settings), names);
  files.check(summary);
  warn_of_empty_columns(records, summary.columns);
  print(settings.json ? dump(to_json(summary)) + "\n" : to_text(summary));
  files.write(records, summary, knows_all_inputs);
  return summary.alarms.empty() ? Holds : Violated;
}

ExitStatus compare_files(std::span<const std::string> paths, const Settings& settings,
                         const ReportFiles& files) {
  if (paths.size() != 2) throw InputError("--compare", "it takes two results files, the earlier one first");
  const Comparison comparison =
      compare(stored(paths[0], settings), stored(paths[1], settings), settings.json);
  print(comparison.output);
  if (files.are_wanted()) {
    const std::vector<Record> records = joined(paths, settings);
    files.write(records, summarise(records, columns_of(settings)), false);
  }
  return comparison.is_worse ? Violated : Holds;
}

ExitStatus run(std::span<const std::string> sources, std::span<const std::string> common,
               const Options& options, const ReportFiles& files) {
  const Settings& settings = options.settings();
  std::vector<Configuration> configurations = configurations_of(settings.suite, common, parser_like(options));
  std::vector<std::string> names;
  for (const Configuration& configuration : configurations) names.push_back(configuration.name);
  files.check(summarise({}, columns_of(settings), names));
  std::vector<Task> tasks = gather_tasks(sources, settings.read.property, extensions_of(options),
                                         all_outputs(files.outputs(), configurations, settings));
  if (tasks.empty()) throw InputError(sources[0], "there is no task here");
  keep_selected(tasks, settings, &Task::name);
  Benchmark benchmark(std::move(tasks), std::move(configurations), settings);
  const std::string& path = settings.suite.results_file;
  if (const std::size_t done = benchmark.size() - benchmark.open_runs().size(); done > 0)
    std::cerr << "hone: " << path << " already has " << done << " of the " << benchmark.size() << " runs\n";
  (settings.suite.on_slurm ? run_on_slurm : run_locally)(benchmark, settings, process::open_stop_signals());
  const std::size_t open = benchmark.open_runs().size();
  benchmark.progress().say(open > 0 ? "hone: " + std::to_string(open) +
                                          " runs are not done; the same command resumes"
                                    : "hone: the results are in " + path);
  std::vector<Record> records = benchmark.take_records();
  make_outputs_absolute(records, path);
  const ExitStatus status = report(records, settings, files, open == 0, names);
  return status == Holds && open > 0 ? Undecided : status;
}

void require_with(const Options& options, const std::string& needed, bool is_given,
                  std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (options.is_set(name) && !is_given) throw InputError(std::string("--") + name, "it needs " + needed);
  }
}

}  // namespace
}  // namespace suite

ExitStatus run_suite(const Options& options, std::span<const std::string> files,
                     std::span<const std::string> common) try {
  const Settings& settings = options.settings();
  suite::require_with(options, "--slurm", settings.suite.on_slurm,
                      {"partition", "account", "sbatch-option", "chunk"});
  suite::require_with(options, "--scatter", options.is_set("scatter"), {"scatter-x", "scatter-y"});
  const suite::ReportFiles reports(settings);
  for (const std::string& input : files) reports.outputs().protect(input);
  if (settings.suite.compares) return suite::compare_files(files, settings, reports);
  if (settings.suite.only_reports)
    return suite::report(suite::joined(files, settings), settings, reports, false);
  return suite::run(files, common, options, reports);
} catch (const std::filesystem::filesystem_error& error) {
  throw InputError(error.path1().string(), error.code().message());
}

}  // namespace hone::cli
