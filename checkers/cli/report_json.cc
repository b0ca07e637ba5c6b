#include <absl/strings/str_join.h>

#include "hone/checkers/cli/report_format.h"
#include "hone/checkers/output/json.h"

namespace hone::cli {
namespace {

/// Evidence is JSON already, and can be too large to be worth parsing again. So objects are joined as text.
void add_member(std::string& object, const char* key, const std::string& value) {
  object.insert(object.size() - 1, absl::StrCat(",\"", key, "\":", value));
}

/// Of large evidence only the size is given, to save time and memory.
std::string inline_evidence(const QueryEvidence& found) {
  constexpr std::size_t most_zones = 1000;
  constexpr std::size_t most_steps = 100'000;
  const auto omitted = [](const char* kind, std::size_t count) {
    return dump({{"kind", kind}, {"omitted", "see --evidence"}, {"count", count}});
  };
  const auto* zones = std::get_if<TimedNetwork::Invariant>(&found.evidence);
  if (zones != nullptr && zones->size > most_zones) return omitted("zones", zones->size);
  const auto* run = std::get_if<Run>(&found.evidence);
  if (run != nullptr && run->steps.size() > most_steps) return omitted("run", run->steps.size());
  std::string text = found.query->write_evidence(found.form, found.evidence);
  std::erase(text, '\n');
  return text;
}

Json truth_or_null(std::optional<bool> truth) { return truth ? Json(*truth) : Json(); }

/// Adds what one property, one query and the whole check all have.
std::string with_verdict(Json json, const Problem& problem, std::span<const PropertyReport> reports) {
  const PropertyReport& found = deciding(reports);
  const Report& report = found.report;
  json["verdict"] = to_string(report.verdict);
  json["holds"] = truth_or_null(holds(reports));
  if (found.bound && reports.size() == 1) {
    json["bound"] = found.bound->to_string();
    json["attained"] = problem.queries[found.query].query->extreme_at(found.level).is_attained;
  }
  json["certified"] = report.certified;
  if (report.certified) json["certified_by"] = report.certified_by;
  json["engine"] = report.engine.empty() ? "none" : report.engine;
  json["configuration"] = report.configuration;
  if (!holds(reports))
    json["reason"] = std::ranges::find(reports, std::optional<bool>(), &PropertyReport::holds)->report.reason;
  json["vacuous"] = truth_or_null(found.vacuous);
  if (const std::string part = violated_part(found); !part.empty()) json["violated"] = part;
  if (const auto notes = notes_on(problem, found); !notes.empty()) json["notes"] = notes;
  std::set<std::string_view> rejections;
  for (const PropertyReport& each : reports)
    rejections.insert(each.report.rejections.begin(), each.report.rejections.end());
  json["rejected_evidence"] = rejections.size();
  return dump(json);
}

/// That of the verdict: a trace, or a proof of all the properties.
void add_evidence(std::string& object, std::span<const PropertyReport> reports) {
  const PropertyReport& found = deciding(reports);
  if (found.evidence && (found.report.verdict == Verdict::Unsafe || evidence_of(reports).size() == 1))
    add_member(object, "evidence", inline_evidence(*found.evidence));
  if (found.proof_of_bound) add_member(object, "proof_of_bound", inline_evidence(*found.proof_of_bound));
}

std::string lines_json(const std::set<SourceLine>& lines) {
  Json list = Json::array();
  for (const auto& [file, line] : lines) list.push_back({{"file", file}, {"line", line}});
  return dump(list);
}

std::string properties_json(const Problem& problem, std::span<const PropertyReport> reports) {
  constexpr std::array kinds{"safety", "reachability", "liveness", "persistence", "ctl", "bound"};
  const bool is_shared_by_all =
      std::ranges::count(reports, reports[0].evidence, &PropertyReport::evidence) == std::ssize(reports);
  std::map<const QueryEvidence*, std::string> first_users;
  std::vector<std::string> objects;
  for (const PropertyReport& each : reports) {
    const Property& property = each.property;
    Json about{{"name", property.name}};
    if (problem.queries[each.query].query) about["kind"] = kinds.at(static_cast<std::size_t>(property.kind));
    if (!property.file.empty()) about["file"] = property.file;
    if (property.position.line != 0)
      about.update({{"line", property.position.line}, {"column", property.position.column}});
    std::string& object = objects.emplace_back(with_verdict(std::move(about), problem, {&each, 1}));
    if (!each.evidence || is_shared_by_all) continue;
    if (const auto [first, is_new] = first_users.try_emplace(each.evidence.get(), property.name); is_new) {
      add_evidence(object, {&each, 1});
    } else {
      add_member(object, "shares_evidence_with", dump(first->second));
    }
  }
  return "[" + absl::StrJoin(objects, ",") + "]";
}

}  // namespace

// The short members come first, for a reader that takes only the start.
std::string report_json(const Problem& problem, const ProblemReport& report, const Statistics& stats) {
  std::string whole = with_verdict({{"version", kReportVersion}}, problem, report.properties);
  add_member(whole, "stats", dump(stats_json(stats)));
  if (report.lines) {
    add_member(whole, "unreached_lines", lines_json(report.lines->unreached));
    add_member(whole, "undecided_lines", lines_json(report.lines->undecided));
  }
  add_member(whole, "properties",
             problem.queries.empty() ? "[]" : properties_json(problem, report.properties));
  if (problem.queries.size() <= 1) {
    add_evidence(whole, report.properties);
    return whole + "\n";
  }
  std::vector<std::string> queries;
  for (std::size_t i = 0; i < problem.queries.size(); ++i) {
    queries.push_back(with_verdict({{"query", problem.queries[i].text}, {"version", kReportVersion}}, problem,
                                   report.of_query(i)));
    add_evidence(queries.back(), report.of_query(i));
  }
  add_member(whole, "queries", "[" + absl::StrJoin(queries, ",") + "]");
  return whole + "\n";
}

}  // namespace hone::cli
