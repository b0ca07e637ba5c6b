#include "hone/checkers/suite/report_files.h"

#include <filesystem>

#include <absl/strings/str_join.h>

#include "hone/checkers/output/files.h"
#include "hone/checkers/suite/csv.h"
#include "hone/checkers/suite/latex.h"
#include "hone/checkers/suite/page.h"
#include "hone/checkers/suite/plots.h"

namespace hone::cli::suite {
namespace {

std::vector<std::string> report_paths(const Settings& settings) {
  const Settings::ForSuite& suite = settings.suite;
  std::vector<std::string> paths{suite.csv_file, settings.page_file, suite.latex_file, suite.cactus_file,
                                 suite.scatter_file};
  std::erase(paths, "");
  return paths;
}

/// Without a name, the first that is not `other`.
const Totals& on_axis(const Summary& summary, const char* option, const std::string& name,
                      const std::string& other) {
  for (const Totals& totals : summary.configurations) {
    if (name.empty() ? totals.name != other : totals.name == name) return totals;
  }
  if (name.empty()) throw InputError("--scatter", "it needs two configurations");
  const auto append = [](std::string* out, const Totals& totals) { *out += totals.name; };
  throw InputError(option, "there is no configuration '" + name + "' among " +
                               absl::StrJoin(summary.configurations, ", ", append));
}

}  // namespace

ReportFiles::ReportFiles(const Settings& settings) : settings_(settings), outputs_(report_paths(settings)) {
  namespace fs = std::filesystem;
  const fs::path results = fs::weakly_canonical(fs::absolute(settings.suite.results_file));
  std::set<fs::path> taken;
  for (const std::string& path : report_paths(settings)) {
    if (fs::exists(path) && !fs::is_regular_file(path)) continue;
    const fs::path file = fs::weakly_canonical(fs::absolute(path));
    if (file == results)
      throw InputError(path, "this is the results file, and writing to it would destroy it");
    if (!taken.insert(file).second) throw InputError(path, "two reports would be written to it");
  }
}

bool ReportFiles::are_wanted() const { return !report_paths(settings_).empty(); }

std::pair<const Totals&, const Totals&> ReportFiles::scatter_axes(const Summary& summary) const {
  const Settings::ForSuite& suite = settings_.suite;
  const Totals& across = on_axis(summary, "--scatter-x", suite.scatter_x, suite.scatter_y);
  return {across, on_axis(summary, "--scatter-y", suite.scatter_y, across.name)};
}

void ReportFiles::check(const Summary& summary) const {
  if (!settings_.suite.scatter_file.empty()) scatter_axes(summary);
}

void ReportFiles::write(std::span<const Record> records, const Summary& summary,
                        bool knows_all_inputs) const {
  for (const Record& record : records) {
    for (const std::string& path : {record.output, record.task, record.property}) outputs_.protect(path);
    for (const std::string& input : record.inputs) outputs_.protect(input);
  }
  const auto save = [&](const char* option, const std::string& path, const auto& make) {
    // Each kind of report starts with this many bytes that are always the same.
    constexpr std::size_t signature = 15;
    if (path.empty()) return;
    const std::string content = make();
    if (!knows_all_inputs) refuse_to_replace_a_source(path, content.substr(0, signature), option);
    outputs_.write(path, content);
  };
  const Settings::ForSuite& suite = settings_.suite;
  save("--csv", suite.csv_file, [&] { return to_csv(records, summary.columns); });
  save("--html", settings_.page_file, [&] { return report_page(records, summary, settings_.page_file); });
  save("--latex", suite.latex_file, [&] { return to_latex(summary); });
  save("--cactus", suite.cactus_file, [&] { return cactus_plot(summary); });
  save("--scatter", suite.scatter_file, [&] { return std::apply(scatter_plot, scatter_axes(summary)); });
}

}  // namespace hone::cli::suite
