#include "hone/checkers/portfolio/evidence_file.h"

#include <absl/strings/str_join.h>
#include <nlohmann/json.hpp>

#include "hone/checkers/verifier.h"
#include "hone/formalisms/evidence/schema.h"

namespace hone {
namespace detail {
namespace {

using StoredJson = nlohmann::ordered_json;

std::string opening(const char* kind) {
  return absl::StrCat(R"({"format": ")", std::string(evidence::kFormat), R"(", "version": )",
                      evidence::kVersion, R"(, "kind": ")", kind, "\"");
}

std::string text_of(const QueryEvidence& found) {
  return found.query->write_evidence(found.form, found.evidence);
}

/// A counterexample to one property is one to the whole query, so it stays the file's own.
std::optional<std::string> write_entry(std::span<const PropertyReport> reports) {
  const auto found = evidence_of(reports);
  if (found.empty()) return std::nullopt;
  const PropertyReport& first = deciding(reports);
  const bool is_whole = found.size() == 1 && first.evidence && !first.bound;
  if (is_whole) return text_of(*found[0]);
  std::vector<std::string> parts;
  const auto add = [&](const StoredJson& about, const QueryEvidence& part) {
    std::string text = about.dump(-1, ' ', false, StoredJson::error_handler_t::replace);
    parts.push_back(text.insert(text.size() - 1, ",\"evidence\": " + text_of(part)));
  };
  for (const auto& part : found) {
    if (first.bound) {
      add({{"at_least", first.level.to_string()}}, *part);
      add({{"at_least", (first.level + 1).to_string()}}, *first.proof_of_bound);
      continue;
    }
    StoredJson names = StoredJson::array();
    for (const Property& property : part->query->properties()) names.push_back(property.name);
    add({{"properties", names}}, *part);
  }
  std::string text = first.report.verdict == Verdict::Unsafe && !first.bound ? text_of(*first.evidence)
                                                                             : opening("parts") + "}";
  text.resize(text.find_last_not_of(" \n", text.rfind('}') - 1) + 1);
  return absl::StrCat(text, ",\n  \"parts\": [\n", absl::StrJoin(parts, ",\n"), "]}\n");
}

StoredJson parse_evidence(const Source& file) {
  // Printing a value recurses.
  const auto shallow = [&](int depth, StoredJson::parse_event_t /*event*/, StoredJson& /*value*/) {
    constexpr int deepest = 200;
    if (depth > deepest) throw file.error(0, "the evidence nests too deep");
    return true;
  };
  try {
    return StoredJson::parse(file.text(), shallow);
  } catch (const StoredJson::parse_error& error) {
    throw file.error(std::min(error.byte - 1, file.text().size()), "this is no JSON");
  } catch (const StoredJson::out_of_range&) {
    throw file.error(0, "a number in the evidence is too large");
  }
}

std::vector<StoredPart> parts_of(const Source& file, const std::string& name, StoredJson entry) try {
  if (entry.is_null()) return {};
  if (!entry.is_object() || !entry.contains("parts")) return {{Source(name, entry.dump(1))}};
  const StoredJson listed = std::move(entry["parts"]);
  entry.erase("parts");
  std::vector<StoredPart> parts;
  if (entry["kind"] != "parts") parts.push_back({Source(name, entry.dump(1))});
  for (const StoredJson& part : listed.get_ref<const StoredJson::array_t&>()) {
    StoredPart& added = parts.emplace_back(StoredPart{
        Source(absl::StrCat(name, " (part ", parts.size() + 1, ")"), part.at("evidence").dump(1))});
    if (part.contains("at_least")) added.at_least = Number::parse(part["at_least"].get<std::string>());
    if (added.at_least && !added.at_least->is_integer()) throw file.error(0, "'at_least' is no whole number");
    if (!added.at_least) added.properties = part.at("properties").get<std::vector<std::string>>();
    if (!added.at_least && added.properties.empty())
      throw file.error(0, "a part of the evidence names no property");
  }
  return parts;
} catch (const StoredJson::exception&) {
  throw file.error(0, "each of the 'parts' needs 'evidence', and 'properties' or 'at_least'");
}

}  // namespace

StoredEvidence split_evidence(const Source& file) {
  // Most files have neither list. They can be huge, and their reader keeps no tree of them.
  const auto has = [&](std::string_view key) { return file.text().find(key) != std::string_view::npos; };
  if (!has("\"queries\"") && !has("\"parts\"")) return {{{{file}}}};
  StoredJson whole = parse_evidence(file);
  if (!whole.is_object() || whole["format"] != evidence::kFormat || whole["version"] != evidence::kVersion)
    throw file.error(0, absl::StrCat("this is no evidence file of version ", evidence::kVersion));
  if (whole["kind"] != "queries")
    return {{whole.contains("parts") ? parts_of(file, file.name(), std::move(whole))
                                     : std::vector<StoredPart>{{file}}}};
  if (!whole["queries"].is_array()) throw file.error(0, "'queries' is no list");
  StoredEvidence stored{.lists_queries = true};
  for (StoredJson& entry : whole["queries"])
    stored.parts.push_back(parts_of(file, absl::StrCat(file.name(), " (query ", stored.parts.size() + 1, ")"),
                                    std::move(entry)));
  return stored;
}

}  // namespace detail

std::optional<std::string> write_evidence(const Problem& problem, const ProblemReport& report) {
  if (problem.queries.size() == 1 || evidence_of(report.properties).empty())
    return detail::write_entry(report.properties);
  std::vector<std::string> entries;
  entries.reserve(problem.queries.size());
  for (std::size_t i = 0; i < problem.queries.size(); ++i)
    entries.push_back(detail::write_entry(report.of_query(i)).value_or("null\n"));
  return absl::StrCat(detail::opening("queries"), ", \"queries\": [\n", absl::StrJoin(entries, ","), "]}\n");
}

}  // namespace hone
