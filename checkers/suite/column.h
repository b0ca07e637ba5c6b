#pragma once

#include <optional>
#include <span>
#include <string>

#include "hone/checkers/suite/record.h"

namespace hone::cli::suite {

/// One of hone's statistics, as `--column` asks for it: `NAME` or `AGGREGATE:NAME`.
class Column {
 public:
  /// Throws `InputError`.
  explicit Column(std::string title);

  const std::string& title() const { return title_; }
  const std::string& statistic() const { return statistic_; }
  std::optional<double> of(const Record& run) const;
  /// Over the solved runs that have the statistic. A run may be null.
  std::optional<double> of(std::span<const Record* const> runs) const;

 private:
  std::string title_;
  std::string aggregate_ = "sum";
  std::string statistic_;
};

/// A count in full, and any other number to three places.
std::string number_text(double value);

}  // namespace hone::cli::suite
