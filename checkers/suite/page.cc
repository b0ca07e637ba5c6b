#include "hone/checkers/suite/page.h"

#include <filesystem>
#include <fstream>

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>

#include "hone/checkers/output/html.h"
#include "hone/checkers/suite/summary_tables.h"

namespace hone::cli::suite {
namespace {

namespace fs = std::filesystem;

std::string link_to(const std::string& file, const fs::path& folder) {
  std::string link = "./";
  for (const char c : fs::path(file).lexically_relative(folder).string()) {
    const bool is_plain = absl::ascii_isalnum(c) || c == '/' || c == '.' || c == '-' || c == '_';
    link += is_plain ? std::string(1, c) : absl::StrFormat("%%%02X", static_cast<unsigned char>(c));
  }
  return link;
}

/// The page holds the start of as many outputs as it can bear, and first those that show a fault.
std::vector<std::string> excerpts_of(std::span<const Record> records) {
  constexpr std::size_t longest = 4000;
  constexpr std::size_t most_bytes = std::size_t{8} << 20;
  std::vector<std::string> excerpts(records.size());
  std::size_t bytes = 0;
  for (const bool wants_faults : {true, false}) {
    for (std::size_t i = 0; i < records.size() && bytes < most_bytes; ++i) {
      if (fault_text(records[i]).empty() == wants_faults) continue;
      std::ifstream file(records[i].output);
      std::string text(longest, ' ');
      text.resize(static_cast<std::size_t>(file.read(text.data(), longest).gcount()));
      excerpts[i] = text.size() == longest ? text + "\n[...]" : text;
      bytes += text.size();
    }
  }
  return excerpts;
}

}  // namespace

std::string report_page(std::span<const Record> records, const Summary& summary, const std::string& path) {
  const fs::path folder = fs::weakly_canonical(fs::absolute(path)).parent_path();
  const std::vector<std::string> excerpts = excerpts_of(records);
  Json tables = Json::array();
  for (const auto& [id, caption, headings, rows] : tables_of(summary))
    tables.push_back({{"id", id}, {"caption", caption}, {"headings", headings}, {"rows", rows}});
  Json statistics = Json::array();
  for (const Column& column : summary.columns) statistics.push_back(column.statistic());
  Json tasks = Json::array();
  Json runs = Json::array();
  // Lists, since names would make up most of a large page. pages/suite.js has their order.
  for (std::size_t task = 0; task < summary.tasks.size(); ++task) {
    tasks.push_back(Json::array({summary.tasks[task]->title(), to_string(summary.tasks[task]->expected)}));
    for (std::size_t configuration = 0; configuration < summary.configurations.size(); ++configuration) {
      const Record* run = summary.configurations[configuration].runs[task];
      if (run == nullptr) continue;
      const bool is_best = summary.virtual_best && summary.virtual_best->runs[task] == run;
      Json& row = runs.emplace_back(
          Json::array({task, configuration, to_string(run->outcome), to_string(run->verdict), run->cpu,
                       run->wall, run->memory, run->limits.cpu, run->detail, link_to(run->output, folder),
                       excerpts[run - records.data()], is_best}));
      for (const Column& column : summary.columns) {
        const std::optional<double> value = column.of(*run);
        row.push_back(value ? number_json(*value) : Json());
      }
    }
  }
  return html_page(Page::Suite, {{"summary", to_json(summary)},
                                 {"tables", std::move(tables)},
                                 {"outcomes", kOutcomeNames},
                                 {"statistics", std::move(statistics)},
                                 {"tasks", std::move(tasks)},
                                 {"runs", std::move(runs)}});
}

}  // namespace hone::cli::suite
