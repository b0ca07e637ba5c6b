#include "hone/checkers/suite/summary.h"

#include <iostream>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "hone/checkers/suite/results_file.h"
#include "hone/checkers/suite/table.h"

namespace hone::cli::suite {
namespace {

constexpr int kSummaryVersion = 1;

int points(const Record& record) {
  const bool says_safe = record.verdict == Verdict::Safe;
  if (record.outcome == Outcome::Correct) return says_safe ? 2 : 1;
  if (record.outcome == Outcome::Wrong) return says_safe ? -32 : -16;
  return 0;
}

std::string word(Verdict verdict) { return std::string(to_string(verdict)); }

std::string aligned(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths(rows[0].size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    absl::StrAppendFormat(&text, "%-*s", widths[0], row[0]);
    for (std::size_t i = 1; i < row.size(); ++i) absl::StrAppendFormat(&text, "  %*s", widths[i], row[i]);
    text += '\n';
  }
  return text;
}

}  // namespace

std::string fault_text(const Record& record) {
  const auto run = [&] { return record.configuration + " on " + record.title() + ": "; };
  if (record.outcome == Outcome::Wrong)
    return "WRONG: " + run() + "said " + word(record.verdict) + ", but " + word(record.expected) +
           " is expected";
  if (record.outcome != Outcome::Crash && record.outcome != Outcome::Rejected) return "";
  return to_string(record.outcome) + ": " + run() + record.detail;
}

Summary summarise(std::span<const Record> records) {
  Summary summary;
  absl::flat_hash_map<std::string, const Record*> first_verdicts;
  for (const Record& record : records) {
    auto tally = std::ranges::find(summary.tallies, record.configuration, &Tally::configuration);
    if (tally == summary.tallies.end()) tally = summary.tallies.insert(tally, {record.configuration});
    ++tally->counts[static_cast<std::size_t>(record.outcome)];
    tally->cpu += record.is_solved() ? record.cpu : 0;
    tally->par2 += record.is_solved() ? record.cpu : 2 * record.limits.cpu;
    tally->score += points(record);
    if (record.outcome == Outcome::Wrong) summary.alarms.push_back(fault_text(record));
    if (record.expected != Verdict::Unknown || record.verdict == Verdict::Unknown) continue;
    const Record& first = *first_verdicts.try_emplace(record.problem(), &record).first->second;
    if (first.verdict != record.verdict) {
      summary.alarms.push_back(absl::StrCat("CONFLICT: on ", record.title(), ", ", first.configuration,
                                            " said ", word(first.verdict), " and ", record.configuration,
                                            " said ", word(record.verdict)));
    }
  }
  return summary;
}

std::string to_text(const Summary& summary) {
  std::vector<std::vector<std::string>> rows{{"configuration"}};
  rows[0].insert(rows[0].end(), kOutcomeNames.begin(), kOutcomeNames.end());
  rows[0].insert(rows[0].end(), {"PAR-2", "score"});
  for (const Tally& tally : summary.tallies) {
    std::vector<std::string>& row = rows.emplace_back(1, tally.configuration);
    for (const std::size_t count : tally.counts) row.push_back(std::to_string(count));
    row.insert(row.end(), {absl::StrFormat("%.1f", tally.par2), std::to_string(tally.score)});
  }
  std::string text = aligned(rows);
  for (const std::string& alarm : summary.alarms) text += alarm + "\n";
  return text;
}

Json to_json(const Summary& summary) {
  Json json{{"version", kSummaryVersion}, {"configurations", Json::array()}, {"alarms", summary.alarms}};
  for (const Tally& tally : summary.tallies) {
    Json one{{"name", tally.configuration}};
    for (std::size_t i = 0; i < kOutcomeNames.size(); ++i) one[kOutcomeNames[i]] = tally.counts[i];
    one.update(
        {{"cpu", to_microsecond(tally.cpu)}, {"par2", to_microsecond(tally.par2)}, {"score", tally.score}});
    json["configurations"].push_back(std::move(one));
  }
  return json;
}

std::string to_csv(std::span<const Record> records) {
  // Without the mark, Excel does not take the text for UTF-8.
  std::string text =
      "\xEF\xBB\xBF" + csv_line(std::vector<std::string>{"task", "property", "data_model", "expected",
                                                         "configuration", "outcome", "verdict", "certified",
                                                         "cpu", "wall", "memory", "detail"});
  for (const Record& record : records) {
    text += csv_line(std::array{record.task, record.property, record.data_model, word(record.expected),
                                record.configuration, to_string(record.outcome), word(record.verdict),
                                std::string(record.certified ? "yes" : "no"),
                                absl::StrFormat("%.3f", record.cpu), absl::StrFormat("%.3f", record.wall),
                                absl::StrFormat("%.1f", record.memory), record.detail});
  }
  return text;
}

std::vector<Record> current_records(const std::string& path) {
  std::vector<Record> stored = ResultsFile::for_reading(path).read_new();
  if (stored.empty()) throw InputError(path, "it holds no results");
  absl::flat_hash_map<std::string, std::string> setups;
  absl::flat_hash_map<std::string, std::size_t> places;
  std::vector<Record> records;
  for (Record& record : stored) {
    setups[record.configuration] = record.setup;
    const auto [place, is_new] =
        places.try_emplace(record.configuration + "\n" + record.problem(), records.size());
    (is_new ? records.emplace_back() : records[place->second]) = std::move(record);
  }
  const std::size_t outdated = std::erase_if(
      records, [&](const Record& record) { return record.setup != setups[record.configuration]; });
  if (outdated > 0)
    std::cerr << path << ": warning: " << outdated
              << " runs with an earlier program or options are left out\n";
  return records;
}

}  // namespace hone::cli::suite
