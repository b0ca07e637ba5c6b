#include "hone/checkers/suite/csv.h"

#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

namespace hone::cli::suite {
namespace {

std::string csv_line(std::span<const std::string> cells) {
  const auto append = [](std::string* out, const std::string& cell) {
    const std::size_t first = cell.find_first_not_of(' ');
    const bool is_formula = first != std::string::npos && cell.find_first_of("=+-@\t\r\n") == first;
    const std::string text = is_formula ? "'" + cell : cell;
    *out += text.find_first_of("\",;\t\r\n") == std::string::npos
                ? text
                : '"' + absl::StrReplaceAll(text, {{"\"", "\"\""}}) + '"';
  };
  return absl::StrJoin(cells, ",", append) + "\r\n";
}

}  // namespace

std::string to_csv(std::span<const Record> records, std::span<const Column> columns) {
  std::vector<std::string> cells{"task",    "property",  "data_model", "expected", "configuration", "outcome",
                                 "verdict", "certified", "cpu",        "wall",     "memory",        "detail"};
  // A run has one value of a statistic, however many aggregates of it are asked for.
  std::vector<Column> statistics;
  for (const Column& column : columns) {
    if (std::ranges::count(statistics, column.statistic(), &Column::statistic) > 0) continue;
    cells.push_back(statistics.emplace_back(column).statistic());
  }
  // Without the mark, Excel does not take the text for UTF-8.
  std::string text = "\xEF\xBB\xBF" + csv_line(cells);
  for (const Record& record : records) {
    cells = {record.task,
             record.property,
             record.data_model,
             word_for(record.expected),
             record.configuration,
             to_string(record.outcome),
             word_for(record.verdict),
             record.certified ? "yes" : "no",
             absl::StrFormat("%.3f", record.cpu),
             absl::StrFormat("%.3f", record.wall),
             absl::StrFormat("%.1f", record.memory),
             record.detail};
    for (const Column& column : statistics) {
      const std::optional<double> value = column.of(record);
      cells.push_back(value ? absl::StrFormat("%.15g", *value) : "");
    }
    text += csv_line(cells);
  }
  return text;
}

}  // namespace hone::cli::suite
