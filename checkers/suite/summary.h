#pragma once

#include <span>
#include <string>
#include <vector>

#include "hone/checkers/output/json.h"
#include "hone/checkers/suite/record.h"

namespace hone::cli::suite {

/// What one configuration has come to.
struct Tally {
  std::string configuration;
  std::array<std::size_t, kOutcomeNames.size()> counts{};
  double cpu = 0;          ///< Of the solved runs.
  double par2 = 0;         ///< The same, plus twice the limit for each other run.
  std::int64_t score = 0;  ///< SV-COMP's.

  std::size_t count(Outcome outcome) const { return counts[static_cast<std::size_t>(outcome)]; }
};

struct Summary {
  std::vector<Tally> tallies;
  std::vector<std::string> alarms;  ///< Wrong verdicts, and verdicts that contradict each other.
};

Summary summarise(std::span<const Record> records);

std::string to_text(const Summary& summary);
Json to_json(const Summary& summary);
std::string to_csv(std::span<const Record> records);

/// One line if the run shows a fault of its tool or its task.
std::string fault_text(const Record& record);

/// The last word of a results file on each run, for the last setup of each configuration.
std::vector<Record> current_records(const std::string& path);

}  // namespace hone::cli::suite
