#include "hone/checkers/cli/queries.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "hone/checkers/output/json.h"
#include "hone/formalisms/evidence/evidence.h"
#include "hone/formalisms/evidence/schema.h"

namespace hone::cli {
namespace {

namespace schema = detail::evidence;

constexpr std::string_view kKind = "queries";

/// The output of the first query whose status is that of them all.
const std::string& deciding_output(std::span<const QueryOutcome> outcomes) {
  return std::ranges::find(outcomes, overall_status(outcomes), &QueryOutcome::status)->output;
}

std::string listing(std::span<const QueryOutcome> outcomes) {
  const std::string& deciding = deciding_output(outcomes);
  std::string text = deciding.substr(0, deciding.find('\n') + 1);
  for (const QueryOutcome& outcome : outcomes)
    absl::StrAppend(&text, "\nquery: ", outcome.query, "\n", outcome.output);
  return text;
}

/// `whole`, with the objects of the queries. What they counted is the whole's to report.
std::string with_queries(Json whole, std::span<const QueryOutcome> outcomes) {
  for (const QueryOutcome& outcome : outcomes) {
    Json one{{"query", outcome.query}};
    one.update(Json::parse(outcome.output));
    one.erase("stats");
    whole["queries"].push_back(std::move(one));
  }
  return whole.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

ExitStatus overall_status(std::span<const QueryOutcome> outcomes) {
  for (const ExitStatus status : {Violated, BadInput, Undecided}) {
    if (std::ranges::count(outcomes, status, &QueryOutcome::status) > 0) return status;
  }
  return Holds;
}

std::string format_reports(const Settings& settings, std::span<const QueryOutcome> outcomes,
                           const Statistics& stats) {
  if (!settings.json) return listing(outcomes) + (settings.stats ? stats_text(stats) : "");
  Json whole = Json::parse(deciding_output(outcomes));
  whole["stats"] = Json::parse(outcomes.back().output)["stats"];
  std::size_t rejected = 0;
  for (const QueryOutcome& outcome : outcomes)
    rejected += Json::parse(outcome.output)["rejected_evidence"].get<std::size_t>();
  whole["rejected_evidence"] = rejected;
  whole.erase("evidence");
  return with_queries(std::move(whole), outcomes);
}

std::string format_validations(const Settings& settings, std::span<const QueryOutcome> outcomes) {
  if (!settings.json) return listing(outcomes);
  Json whole = Json::parse(deciding_output(outcomes));
  whole.erase("verdict");
  return with_queries(std::move(whole), outcomes);
}

std::string join_evidence(std::span<const QueryOutcome> outcomes) {
  const auto entry = [](std::string* out, const QueryOutcome& outcome) {
    out->append(outcome.evidence.empty() ? "null\n" : outcome.evidence);
  };
  return absl::StrCat(R"({"format": ")", std::string(schema::kFormat), R"(", "version": )", schema::kVersion,
                      R"(, "kind": ")", std::string(kKind), "\", \"queries\": [\n",
                      absl::StrJoin(outcomes, ",", entry), "]}\n");
}

std::vector<std::optional<Source>> split_evidence(const Source& file, std::size_t queries) {
  // Printing a value recurses.
  const auto shallow = [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    constexpr int deepest = 200;
    if (depth > deepest) throw file.error(0, "the evidence nests too deep");
    return true;
  };
  Json whole;
  try {
    whole = Json::parse(file.text(), shallow);
  } catch (const Json::parse_error& error) {
    throw file.error(std::min(error.byte - 1, file.text().size()), "this is no JSON");
  } catch (const Json::out_of_range&) {
    throw file.error(0, "a number in the evidence is too large");
  }
  if (!whole.is_object() || whole["format"] != schema::kFormat || whole["version"] != schema::kVersion)
    throw file.error(0, absl::StrCat("this is no evidence file of version ", schema::kVersion));
  if (whole["kind"] != kKind || !whole["queries"].is_array() || whole["queries"].size() != queries)
    throw EvidenceMismatch(absl::StrCat("the evidence is not for ", queries, " queries; see --query"));
  std::vector<std::optional<Source>> parts;
  for (const Json& part : whole["queries"]) {
    const std::string name = absl::StrCat(file.name(), " (query ", parts.size() + 1, ")");
    parts.push_back(part.is_null() ? std::nullopt : std::optional(Source(name, part.dump(1))));
  }
  return parts;
}

QueryOutcome validated(Session& session, const Options& options, const std::string& query,
                       const std::function<std::pair<Form, Evidence>()>& read) {
  using Status = Certification::Status;
  Certification outcome{Status::Rejected, ""};
  Verdict claimed = Verdict::Unknown;
  try {
    const auto [form, evidence] = read();
    claimed = is_invariant(evidence) ? Verdict::Safe : Verdict::Unsafe;
    outcome = Verifier(session, options).validate(form, evidence);
  } catch (const EvidenceMismatch& mismatch) {
    outcome.detail = mismatch.what();
  }
  return {query, exit_status(outcome),
          format_validation(options.settings(), outcome, claimed, session.stats)};
}

}  // namespace hone::cli
