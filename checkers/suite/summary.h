#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "hone/checkers/output/json.h"
#include "hone/checkers/suite/column.h"

namespace hone::cli::suite {

/// The runs of one configuration, and what they add up to.
struct Totals {
  std::string name;
  std::vector<const Record*> runs = {};  ///< By task; null where there is none.
  const Record* last_run = nullptr;      ///< It speaks for the program and the limits of all.
  std::array<std::size_t, kOutcomeNames.size()> counts{};
  std::size_t safe = 0;  ///< Of the solved runs, as are the next three.
  std::size_t unsafe = 0;
  std::size_t unique = 0;  ///< No other configuration has solved their tasks.
  double cpu = 0;
  double par2 = 0;         ///< `cpu`, plus twice the limit for each other run.
  std::int64_t score = 0;  ///< SV-COMP's.
};

/// All that a report shows. It points into the records.
struct Summary {
  std::vector<const Record*> tasks;  ///< One run of each.
  std::vector<Totals> configurations;
  /// The fastest solved run of each task, if there are several configurations.
  std::optional<Totals> virtual_best;
  std::vector<Column> columns;
  std::set<Host> hosts;
  std::vector<std::string> alarms;  ///< Wrong verdicts, and verdicts that contradict each other.

  /// The configurations, and then the virtual best.
  std::vector<const Totals*> rows() const;
  std::size_t tasks_expected(Verdict verdict) const;
};

/// The configurations with those `names` come first, also if they have no run.
Summary summarise(std::span<const Record> records, std::vector<Column> columns,
                  std::span<const std::string> names = {});

Json to_json(const Summary& summary);

}  // namespace hone::cli::suite
