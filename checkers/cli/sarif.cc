#include "hone/checkers/cli/sarif.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>

namespace hone::cli::sarif {
namespace {

std::string uri_of(const std::string& path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char byte : path) {
    const bool is_plain = absl::ascii_isalnum(static_cast<unsigned char>(byte)) ||
                          std::string_view("/-._~").find(byte) != std::string_view::npos;
    uri += is_plain ? std::string(1, byte) : "%" + absl::AsciiStrToUpper(absl::BytesToHexString({&byte, 1}));
  }
  return uri;
}

Json flow_of(const QueryEvidence& trace, const std::string& model) {
  const auto files = trace.query->files();
  Json steps = Json::array();
  for (const Commentary::Remark& remark : trace.query->explain(trace.form, trace.evidence).remarks) {
    Json location = location_of(
        {files.empty() ? model : files.at(remark.file).first, remark.lines.empty() ? 0 : remark.lines[0]});
    location["message"] = message_of(remark.text);
    steps.push_back({{"location", location}});
  }
  return Json::array({{{"threadFlows", Json::array({{{"locations", steps}}})}}});
}

Json result_of(const PropertyReport& found, const std::string& model) {
  const Property& property = found.property;
  const std::optional<bool> holds = found.holds();
  Json result{{"ruleId", "property"},
              {"kind", holds ? (*holds ? "pass" : "fail") : "open"},
              {"level", holds == false ? "error" : "none"},
              {"message", message_of(holds ? property.name : property.name + ": " + found.report.reason)},
              {"locations", Json::array({location_of({property.file.empty() ? model : property.file,
                                                      property.position.line, property.position.column})})}};
  if (found.evidence && found.report.verdict == Verdict::Unsafe)
    result["codeFlows"] = flow_of(*found.evidence, model);
  return result;
}

}  // namespace

Json location_of(const c::SourcePosition& position) {
  Json place{{"artifactLocation", {{"uri", uri_of(position.file)}}}};
  for (const auto& [key, number] : {std::pair{"startLine", position.line},
                                    {"startColumn", position.column},
                                    {"endLine", position.end_line},
                                    {"endColumn", position.end_column}}) {
    if (number != 0) place["region"][key] = number;
  }
  return {{"physicalLocation", place}};
}

/// `[text](target)` would be a link, and `{0}` a placeholder.
Json message_of(const std::string& text) {
  return {{"text", absl::StrReplaceAll(text, {{"](", "] ("}, {"{", "{{"}, {"}", "}}"}})}};
}

std::string log_of(std::span<const std::pair<const char*, const char*>> rules, Json results,
                   const std::string& reason) {
  Json described = Json::array();
  for (const auto& [id, text] : rules)
    described.push_back({{"id", id}, {"shortDescription", {{"text", text}}}});
  Json invocation{{"executionSuccessful", reason.empty()}};
  if (!reason.empty())
    invocation["toolExecutionNotifications"].push_back({{"level", "error"}, {"message", message_of(reason)}});
  const Json run{{"tool", {{"driver", {{"name", "hone"}, {"version", HONE_VERSION}, {"rules", described}}}}},
                 {"invocations", Json::array({invocation})},
                 {"columnKind", "unicodeCodePoints"},
                 {"results", std::move(results)}};
  return dump({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
               {"version", "2.1.0"},
               {"runs", Json::array({run})}}) +
         "\n";
}

std::string of_check(const ProblemReport& report, const std::string& model) {
  constexpr std::array rules{std::pair{"property", "An assertion, a check or a goal."},
                             std::pair{"unreached", "No run comes to this line."}};
  Json results = Json::array();
  std::string reason;
  for (const PropertyReport& each : report.properties) {
    // A check that was stopped early has one report, of no property.
    if (each.property.name.empty()) reason = each.report.reason;
    if (!each.property.name.empty()) results.push_back(result_of(each, model));
  }
  for (const auto& [file, line] : report.lines ? report.lines->unreached : std::set<SourceLine>())
    results.push_back({{"ruleId", "unreached"},
                       {"level", "note"},
                       {"message", message_of(rules[1].second)},
                       {"locations", Json::array({location_of({file, line})})}});
  return log_of(rules, std::move(results), reason);
}

}  // namespace hone::cli::sarif
