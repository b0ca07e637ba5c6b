#pragma once

#include <span>
#include <string>

#include "hone/checkers/output/planned_outputs.h"
#include "hone/checkers/suite/summary.h"

namespace hone::cli::suite {

/// The files that the options ask of a suite, beside its results. Its functions throw `InputError`.
class ReportFiles {
 public:
  /// Refuses outputs that could not be written, or that would replace each other or the results.
  explicit ReportFiles(const Settings& settings);

  bool are_wanted() const;
  const PlannedOutputs& outputs() const { return outputs_; }
  /// Whether the configurations are those that the options need. This can be asked before any run.
  void check(const Summary& summary) const;
  /// A run that was cut short has not said what it read, and stored results do not say where their tasks are.
  /// So without `knows_all_inputs`, no file is replaced that looks like a source.
  void write(std::span<const Record> records, const Summary& summary, bool knows_all_inputs) const;

 private:
  std::pair<const Totals&, const Totals&> scatter_axes(const Summary& summary) const;

  const Settings& settings_;
  PlannedOutputs outputs_;
};

}  // namespace hone::cli::suite
