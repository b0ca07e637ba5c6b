#include "hone/checkers/cli/check_page.h"

#include "hone/checkers/output/html.h"

namespace hone::cli {

void CheckPage::add_file(const std::string& name, std::string_view text) {
  constexpr std::size_t longest = std::size_t{4} << 20;
  const bool is_shown = text.size() <= longest && text.find('\0') == std::string_view::npos;
  files_.push_back({{"name", name}, {"text", is_shown ? Json(text) : Json()}});
}

void CheckPage::add_answer(const std::string& query, const Report& report,
                           const detail::Commentary& commentary, const std::string& history,
                           std::span<const std::string> notes) {
  Json remarks = Json::array();
  for (const auto& [text, lines, file] : commentary.remarks)
    remarks.push_back({{"text", text}, {"lines", lines}, {"file", file}});
  answers_.push_back({{"query", query},
                      {"verdict", to_string(report.verdict)},
                      {"engine", report.engine},
                      {"configuration", report.configuration},
                      {"certified_by", report.certified ? report.certified_by : ""},
                      {"reason", report.reason},
                      {"notes", std::vector(notes.begin(), notes.end())},
                      {"remarks", std::move(remarks)},
                      {"history", history.empty() ? Json() : Json::parse(history)}});
}

std::string CheckPage::html(const std::string& model, const Statistics& stats) const {
  return html_page(
      Page::Check,
      {{"model", model}, {"files", files_}, {"answers", answers_}, {"stats", stats_json(stats)}});
}

}  // namespace hone::cli
