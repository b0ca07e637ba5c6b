#include "hone/checkers/suite/column.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <absl/strings/str_format.h>

namespace hone::cli::suite {

Column::Column(std::string title) : title_(std::move(title)), statistic_(title_) {
  if (const std::size_t colon = title_.find(':'); colon != std::string::npos) {
    aggregate_ = title_.substr(0, colon);
    statistic_ = title_.substr(colon + 1);
  }
  constexpr std::array<std::string_view, 4> aggregates{"sum", "mean", "median", "max"};
  if (statistic_.empty() || std::ranges::count(aggregates, aggregate_) == 0)
    throw InputError("--column",
                     "'" + title_ + "' must be a statistic, alone or after sum:, mean:, median: or max:");
}

std::optional<double> Column::of(const Record& run) const {
  const auto found = run.stats.find(statistic_);
  return found == run.stats.end() ? std::nullopt : std::optional(found->second);
}

std::optional<double> Column::of(std::span<const Record* const> runs) const {
  std::vector<double> values;
  for (const Record* run : runs) {
    if (const auto value = run != nullptr && run->is_solved() ? of(*run) : std::nullopt)
      values.push_back(*value);
  }
  if (values.empty()) return std::nullopt;
  std::ranges::sort(values);
  if (aggregate_ == "max") return values.back();
  if (aggregate_ == "median")
    return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  return aggregate_ == "mean" ? sum / static_cast<double>(values.size()) : sum;
}

std::string number_text(double value) {
  return absl::StrFormat("%.*f", value == std::floor(value) ? 0 : 3, value);
}

}  // namespace hone::cli::suite
