#include "hone/checkers/cli/check_page.h"

#include "hone/checkers/cli/report_format.h"
#include "hone/checkers/output/html.h"

namespace hone::cli {
namespace {

Json file_json(const std::string& name, std::string_view text) {
  constexpr std::size_t longest = std::size_t{4} << 20;
  const bool is_shown = text.size() <= longest && text.find('\0') == std::string_view::npos;
  return {{"name", name}, {"text", is_shown ? Json(text) : Json()}};
}

/// For a timed run: its processes, and where its first steps take them.
Json chart_json(const QueryEvidence& found) {
  constexpr std::size_t most_steps = 200;
  const auto* run = std::get_if<TimedNetwork::Counterexample>(&found.evidence);
  if (run == nullptr) return {};
  const auto& processes = std::get<TimedNetwork>(found.query->form(found.form)).processes;
  Json lanes = Json::array();
  for (std::size_t i = 0; i < processes.size(); ++i)
    lanes.push_back({{"name", processes[i].name}, {"start", processes[i].locations[run->start[i]].name}});
  Json steps = Json::array();
  Number time;
  for (const auto& [delay, moves] : std::span(run->steps).first(std::min(most_steps, run->steps.size()))) {
    Json taken = Json::array();
    for (const auto [process, id] : moves) {
      const TimedNetwork::Edge& edge = processes[process].edges[id];
      taken.push_back({{"lane", process},
                       {"target", processes[process].locations[edge.target].name},
                       {"label", edge.label}});
    }
    steps.push_back({{"time", (time += delay).to_string()}, {"moves", std::move(taken)}});
  }
  return {{"lanes", std::move(lanes)}, {"steps", std::move(steps)}, {"length", run->steps.size()}};
}

Json answer_json(const std::string& title, const Problem& problem, const PropertyReport& found,
                 std::set<std::size_t>& files) {
  const Report& report = found.report;
  Json remarks = Json::array();
  if (const auto& shown = found.evidence) {
    for (const auto& [text, lines, file] : shown->query->explain(shown->form, shown->evidence).remarks) {
      remarks.push_back({{"text", text}, {"lines", lines}, {"file", file}});
      files.insert(file);
    }
  }
  const bool has_history = report.record && !report.record->refinements.empty();
  return {{"query", title},
          {"verdict", to_string(report.verdict)},
          {"word", verdict_word({&found, 1})},
          {"holds", found.holds() == true},
          {"engine", report.engine},
          {"configuration", report.configuration},
          {"certified_by", report.certified ? report.certified_by : ""},
          {"reason", report.reason},
          {"notes", notes_on(problem, found)},
          {"remarks", std::move(remarks)},
          {"chart", found.evidence ? chart_json(*found.evidence) : Json()},
          {"history", has_history ? Json::parse(report.record->refinements) : Json()}};
}

}  // namespace

std::string check_page(const Source& source, const Problem& problem, const ProblemReport& report,
                       const Statistics& stats) {
  Json answers = Json::array();
  std::set<std::size_t> mentioned{0};
  for (std::size_t i = 0; i < problem.queries.size(); ++i) {
    const auto searches = searches_of(report.of_query(i));
    for (const auto& [first, title] : searches) {
      const std::string own = problem.queries.size() > 1 ? problem.queries[i].text : "";
      answers.push_back(answer_json(searches.size() > 1 ? title : own, problem, *first, mentioned));
    }
  }
  Json files = Json::array();
  if (const SharedQuery& query = problem.queries[0].query) {
    // Most files of a program are headers, which would only make the page large.
    for (const auto& [name, text] : query->files())
      files.push_back(file_json(name, mentioned.contains(files.size()) ? text : ""));
  }
  if (files.empty()) files.push_back(file_json(source.name(), source.text()));
  return html_page(
      Page::Check,
      {{"model", source.name()}, {"files", files}, {"answers", answers}, {"stats", stats_json(stats)}});
}

std::string unanswered_page(const std::string& model, const Report& report) {
  std::set<std::size_t> files;
  const Json answers = Json::array({answer_json("", {}, {.report = report}, files)});
  return html_page(
      Page::Check,
      {{"model", model}, {"files", Json::array()}, {"answers", answers}, {"stats", stats_json({})}});
}

}  // namespace hone::cli
