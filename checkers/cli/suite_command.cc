#include <filesystem>
#include <iostream>

#include "hone/checkers/cli/arguments.h"
#include "hone/checkers/cli/commands.h"
#include "hone/checkers/output/files.h"
#include "hone/checkers/process/signals.h"
#include "hone/checkers/suite/campaign.h"
#include "hone/checkers/suite/comparison.h"
#include "hone/checkers/suite/page.h"
#include "hone/checkers/suite/pattern.h"

namespace hone::cli {
namespace suite {
namespace {

namespace fs = std::filesystem;

/// The one place where a suite learns of formats.
Extensions extensions_of(const Options& /*options*/) {
  Extensions extensions{.with_own_property = {".smt2", ".aig", ".aag", ".btor", ".btor2"}};
  for (const Format& format : formats()) {
    for (const std::string_view extension : format.extensions) extensions.of_models.emplace(extension);
  }
  // Such a file in a folder of models is more likely to be evidence or a report.
  extensions.of_models.erase(".json");
  return extensions;
}

/// The one place where a suite makes options of its own.
OptionParser parser_like(const Options& /*options*/) {
  return [](const std::vector<std::string>& words) {
    Options fresh;
    const std::vector<std::string> files = parse_options(commands()[0], words, fresh);
    if (!files.empty()) throw InputError(files[0], "a configuration holds only options of 'hone check'");
    return fresh.settings();
  };
}

void keep_selected(auto& items, const Settings& settings, auto name) {
  if (settings.suite.only.empty()) return;
  const Pattern pattern("--only", settings.suite.only);
  std::erase_if(items, [&](const auto& item) { return !pattern.occurs_in(item.*name); });
  if (items.empty()) throw InputError("--only", "no task matches it");
}

void anchor_outputs(std::span<Record> records, const std::string& results_path) {
  const std::string folder = fs::weakly_canonical(fs::absolute(results_path).parent_path()).string() + "/";
  for (Record& record : records) record.output.insert(0, folder);
}

std::vector<Record> stored(const std::string& path, const Settings& settings) {
  std::vector<Record> records = current_records(path);
  keep_selected(records, settings, &Record::task);
  anchor_outputs(records, path);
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

PlannedOutputs views_of(const Settings& settings) {
  return PlannedOutputs({settings.suite.csv_file, settings.page_file});
}

void write_views(std::span<const Record> records, const Summary& summary, const Settings& settings,
                 bool knows_all_inputs) {
  const PlannedOutputs views = views_of(settings);
  for (const Record& record : records) {
    for (const std::string& path : {record.output, record.task, record.property}) views.protect(path);
    for (const std::string& input : record.inputs) views.protect(input);
  }
  const auto write = [&](const std::string& path, const std::string& content, const char* option) {
    // A run that was cut short has not said what it read, and stored results do not say where their tasks
    // are.
    if (constexpr std::size_t telling = 15; !knows_all_inputs)
      refuse_to_replace_a_source(path, content.substr(0, telling), option);
    views.write(path, content);
  };
  if (!settings.suite.csv_file.empty()) write(settings.suite.csv_file, to_csv(records), "--csv");
  if (!settings.page_file.empty())
    write(settings.page_file, report_page(records, summary, settings.page_file), "--html");
}

/// What the suite and its runs write, none of which is a file of a contender.
PlannedOutputs all_outputs(std::span<const Contender> contenders, const Settings& settings) {
  PlannedOutputs outputs = views_of(settings);
  outputs.add_foreign(settings.suite.results_file);
  for (const Contender& contender : contenders) {
    for (const std::string& path : contender.outputs) outputs.add_foreign(path);
  }
  for (const Contender& contender : contenders) {
    for (const std::string& path : files_of(contender)) outputs.protect(path);
    for (const std::string& path : contender.inputs) outputs.protect(path);
  }
  return outputs;
}

ExitStatus report(std::span<const Record> records, const Settings& settings, bool knows_all_inputs) {
  const Summary summary = summarise(records);
  print(settings.json ? dump(to_json(summary)) + "\n" : to_text(summary));
  write_views(records, summary, settings, knows_all_inputs);
  return summary.alarms.empty() ? Holds : Violated;
}

ExitStatus compare_files(std::span<const std::string> paths, const Settings& settings) {
  if (paths.size() != 2) throw InputError("--compare", "it takes two results files, the earlier one first");
  const Comparison comparison =
      compare(stored(paths[0], settings), stored(paths[1], settings), settings.json);
  print(comparison.output);
  if (!settings.page_file.empty() || !settings.suite.csv_file.empty()) {
    const std::vector<Record> records = joined(paths, settings);
    write_views(records, summarise(records), settings, false);
  }
  return comparison.is_worse ? Violated : Holds;
}

ExitStatus run(std::span<const std::string> sources, std::span<const std::string> common,
               const Options& options) {
  const Settings& settings = options.settings();
  std::vector<Contender> contenders = contenders_of(settings.suite, common, parser_like(options));
  std::vector<Task> tasks = gather_tasks(sources, settings.read.property, extensions_of(options),
                                         all_outputs(contenders, settings));
  if (tasks.empty()) throw InputError(sources[0], "there is no task here");
  keep_selected(tasks, settings, &Task::name);
  Campaign campaign(std::move(tasks), std::move(contenders), settings);
  const std::string& path = settings.suite.results_file;
  if (const std::size_t done = campaign.size() - campaign.open_runs().size(); done > 0)
    std::cerr << "hone: " << path << " already has " << done << " of the " << campaign.size() << " runs\n";
  (settings.suite.on_slurm ? run_on_slurm : run_locally)(campaign, settings, process::open_stop_signals());
  const std::size_t open = campaign.open_runs().size();
  campaign.progress().say(open > 0 ? "hone: " + std::to_string(open) +
                                         " runs are not done; the same command resumes"
                                   : "hone: the results are in " + path);
  std::vector<Record> records = campaign.take_records();
  anchor_outputs(records, path);
  const ExitStatus status = report(records, settings, open == 0);
  return status == Holds && open > 0 ? Undecided : status;
}

void check_usage(const Options& options, std::span<const std::string> files) {
  const Settings& settings = options.settings();
  for (const char* name : {"partition", "account", "sbatch-option", "chunk"}) {
    if (options.is_set(name) && !settings.suite.on_slurm)
      throw InputError(std::string("--") + name, "it needs --slurm");
  }
  const PlannedOutputs views = views_of(settings);
  for (const std::string& input : files) views.protect(input);
  for (const std::string& output : {settings.page_file, settings.suite.csv_file}) {
    if (output.empty()) continue;
    if (fs::weakly_canonical(fs::absolute(output)) ==
        fs::weakly_canonical(fs::absolute(settings.suite.results_file)))
      throw InputError(output, "this is the results file, and writing to it would destroy it");
  }
}

}  // namespace
}  // namespace suite

ExitStatus run_suite(const Options& options, std::span<const std::string> files,
                     std::span<const std::string> common) try {
  const Settings& settings = options.settings();
  suite::check_usage(options, files);
  if (settings.suite.compares) return suite::compare_files(files, settings);
  if (settings.suite.only_reports) return suite::report(suite::joined(files, settings), settings, false);
  return suite::run(files, common, options);
} catch (const std::filesystem::filesystem_error& error) {
  throw InputError(error.path1().string(), error.code().message());
}

}  // namespace hone::cli
