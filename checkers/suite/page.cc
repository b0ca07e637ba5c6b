#include "hone/checkers/suite/page.h"

#include <filesystem>
#include <fstream>
#include <numeric>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>

#include "hone/checkers/output/html.h"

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
  Json tasks = Json::array();
  Json runs = Json::array();
  absl::flat_hash_map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const Record& record = records[i];
    const auto [place, is_new] = places.try_emplace(record.problem(), tasks.size());
    if (is_new) tasks.push_back(Json::array({record.title(), to_string(record.expected)}));
    const auto tally = std::ranges::find(summary.tallies, record.configuration, &Tally::configuration);
    // Lists, since names would make up most of a large page. pages/suite.js has their order.
    runs.push_back(
        Json::array({place->second, tally - summary.tallies.begin(), to_string(record.outcome),
                     to_string(record.verdict), record.cpu, record.wall, record.memory, record.limits.cpu,
                     record.detail, link_to(record.output, folder), excerpts[i]}));
  }
  return html_page(Page::Suite, {{"summary", to_json(summary)},
                                 {"outcomes", kOutcomeNames},
                                 {"tasks", std::move(tasks)},
                                 {"runs", std::move(runs)}});
}

}  // namespace hone::cli::suite
