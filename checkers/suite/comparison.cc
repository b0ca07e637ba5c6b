#include "hone/checkers/suite/comparison.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_format.h>

#include "hone/checkers/output/json.h"

namespace hone::cli::suite {
namespace {

constexpr int kComparisonVersion = 1;

enum Change : std::uint8_t { Wrong, Flipped, Lost, Gained, Slowed, Faster, None };
constexpr std::array kChangeNames{"wrong", "flipped", "lost", "gained", "slowed", "faster"};

using Pairs = std::vector<std::pair<const Record*, const Record*>>;

/// Smaller differences are within what two runs of one program show.
bool is_clearly_longer(double seconds, double than) { return seconds > 1.5 * than && seconds > than + 0.1; }

Change change_of(const Record& before, const Record& after) {
  if (after.outcome == Outcome::Wrong) return Wrong;
  if (before.is_solved() != after.is_solved()) return after.is_solved() ? Gained : Lost;
  if (!after.is_solved()) return None;
  if (before.verdict != after.verdict) return Flipped;
  if (is_clearly_longer(after.cpu, before.cpu)) return Slowed;
  return is_clearly_longer(before.cpu, after.cpu) ? Faster : None;
}

bool has_one_configuration(std::span<const Record> records) {
  return std::ranges::count(records, records[0].configuration, &Record::configuration) == std::ssize(records);
}

std::string result_text(const Record& record) {
  const bool has_verdict = record.is_solved() || record.outcome == Outcome::Wrong;
  return has_verdict ? absl::StrFormat("%s in %.2f s", word_for(record.verdict), record.cpu)
                     : to_string(record.outcome);
}

Json result_json(const Record& record) {
  return {
      {"outcome", to_string(record.outcome)}, {"verdict", to_string(record.verdict)}, {"cpu", record.cpu}};
}

void add_section(const char* name, const Pairs& pairs, std::string& text, Json& json) {
  absl::StrAppendFormat(&text, "%s: %d\n", name, pairs.size());
  json[name] = Json::array();
  for (const auto& [before, after] : pairs) {
    absl::StrAppendFormat(&text, "  %s on %s: %s -> %s\n", after->configuration, after->title(),
                          result_text(*before), result_text(*after));
    json[name].push_back({{"configuration", after->configuration},
                          {"task", after->task},
                          {"property", after->property},
                          {"before", result_json(*before)},
                          {"after", result_json(*after)}});
  }
}

}  // namespace

Comparison compare(std::span<const Record> before, std::span<const Record> after, bool as_json) {
  const bool ignores_names = has_one_configuration(before) && has_one_configuration(after);
  const auto identity = [&](const Record& record) {
    return ignores_names ? record.problem() : record.configuration + "\n" + record.problem();
  };
  absl::flat_hash_map<std::string, const Record*> earlier;
  for (const Record& record : before) earlier.emplace(identity(record), &record);
  std::array<Pairs, None + 1> changes;
  std::size_t common = 0;
  for (const Record& record : after) {
    const auto found = earlier.find(identity(record));
    if (found == earlier.end()) continue;
    ++common;
    changes[change_of(*found->second, record)].emplace_back(found->second, &record);
  }
  if (common == 0)
    throw InputError("--compare", "the files have no task in common under one configuration's name");
  std::string text = absl::StrFormat("%d runs in both, %d only before, %d only after\n", common,
                                     before.size() - common, after.size() - common);
  Json json{{"version", kComparisonVersion},
            {"common", common},
            {"only_before", before.size() - common},
            {"only_after", after.size() - common}};
  for (std::size_t i = 0; i < kChangeNames.size(); ++i) add_section(kChangeNames[i], changes[i], text, json);
  return {as_json ? dump(json) + "\n" : text,
          !changes[Wrong].empty() || !changes[Flipped].empty() || !changes[Lost].empty()};
}

}  // namespace hone::cli::suite
