#include "hone/checkers/cli/contract_format.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "hone/checkers/cli/sarif.h"
#include "hone/checkers/output/json.h"

namespace hone::cli {
namespace {

using c::Diagnostic;

constexpr int kContractsVersion = 1;

std::string counterexample_of(const Diagnostic& diagnostic) {
  return absl::StrJoin(diagnostic.counterexample, " && ", [](std::string* out, const c::Binding& binding) {
    absl::StrAppend(out, binding.name, " == ", binding.value);
  });
}

std::string details_of(const Diagnostic& diagnostic) {
  std::string text;
  for (const Diagnostic::Note& note : diagnostic.notes) text += "\n  " + note.text;
  if (!diagnostic.counterexample.empty()) text += "\n --> Counterexample: " + counterexample_of(diagnostic);
  if (!diagnostic.reason.empty()) text += "\n --> Reason: " + diagnostic.reason;
  return text;
}

std::string lines_of(const std::vector<Diagnostic>& diagnostics, const char* kind) {
  std::string text;
  for (const Diagnostic& each : diagnostics) {
    const c::SourcePosition& at = each.position;
    absl::StrAppend(&text, at.file, ":", at.line, ":", at.column, ": ", kind, ": ", each.message,
                    details_of(each), "\n");
  }
  return text;
}

Json json_of(const c::SourcePosition& position) {
  return {{"file", position.file},
          {"line", position.line},
          {"column", position.column},
          {"end_line", position.end_line},
          {"end_column", position.end_column}};
}

Json json_of(const std::vector<c::AliasUse>& uses) {
  Json list = Json::array();
  for (const c::AliasUse& use : uses) {
    list.push_back({{"invocation", use.invocation},
                    {"expansion", use.expansion},
                    {"alias", use.alias},
                    {"parameters", use.parameters},
                    {"definition", use.definition},
                    {"declaration_position", json_of(use.declaration_position)}});
  }
  return list;
}

Json json_of(const std::vector<Diagnostic>& diagnostics) {
  Json list = Json::array();
  for (const Diagnostic& each : diagnostics) {
    Json& json = list.emplace_back(json_of(each.position));
    json["function"] = each.function;
    json["message"] = each.message;
    json["notes"] = Json::array();
    for (const Diagnostic::Note& note : each.notes) json["notes"].push_back(note.text);
    json["counterexample"] = each.counterexample.empty() ? Json() : Json(counterexample_of(each));
    json["bindings"] = Json::object();
    for (const auto& [name, value] : each.counterexample) json["bindings"][name] = value;
    json["found_aliases"] = json_of(each.found_aliases);
    json["expected_aliases"] = json_of(each.expected_aliases);
    if (!each.reason.empty()) json["reason"] = each.reason;
  }
  return list;
}

using sarif::location_of;
using sarif::message_of;

Json result_of(const Diagnostic& diagnostic, const char* rule, const char* level) {
  Json result{{"ruleId", rule},
              {"level", level},
              {"message", message_of(diagnostic.message + details_of(diagnostic))},
              {"locations", Json::array({location_of(diagnostic.position)})},
              {"relatedLocations", Json::array()}};
  for (const Diagnostic::Note& note : diagnostic.notes) {
    Json related = location_of(note.position);
    related["id"] = result["relatedLocations"].size() + 1;
    related["message"] = message_of(note.text);
    result["relatedLocations"].push_back(related);
  }
  return result;
}

}  // namespace

std::string contracts_text(const ContractReport& report) {
  return lines_of(report.violations, "refinement error") + lines_of(report.undecided, "undecided") +
         lines_of(report.vacuous, "warning") +
         absl::StrCat(report.proved, " proved, ", report.violations.size(), " violated, ",
                      report.undecided.size(), " undecided\n");
}

std::string contracts_json(const ContractReport& report, const Statistics& stats, const std::string& reason) {
  Json json{{"version", kContractsVersion},
            {"verdict", to_string(reason.empty() ? report.verdict() : Verdict::Unknown)}};
  if (!reason.empty()) json["reason"] = reason;
  json["diagnostics"] = json_of(report.violations);
  json["undecided"] = json_of(report.undecided);
  json["vacuous"] = json_of(report.vacuous);
  json["proved"] = report.proved;
  json["rejected_evidence"] = report.rejections.size();
  json["stats"] = stats_json(stats);
  return dump(json) + "\n";
}

std::string contracts_sarif(const ContractReport& report, const std::string& reason) {
  constexpr std::array rules{
      std::pair{"refinement", "A value can break a refinement."},
      std::pair{"undefined-behaviour", "A function with a contract can have undefined behaviour."},
      std::pair{"undecided", "An obligation is neither proved nor violated."},
      std::pair{"vacuous", "No call can meet a contract."}};
  Json results = Json::array();
  for (const Diagnostic& each : report.violations)
    results.push_back(
        result_of(each, each.is_undefined_behaviour ? "undefined-behaviour" : "refinement", "error"));
  for (const Diagnostic& each : report.undecided) results.push_back(result_of(each, "undecided", "warning"));
  for (const Diagnostic& each : report.vacuous) results.push_back(result_of(each, "vacuous", "warning"));
  return sarif::log_of(rules, std::move(results), reason);
}

}  // namespace hone::cli
