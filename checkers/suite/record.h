#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hone/checkers/suite/host.h"
#include "hone/checkers/verifier.h"

namespace hone::cli::suite {

/// `Unjudged` is a verdict where none is expected, and `Rejected` an input that hone refuses.
enum class Outcome : std::uint8_t {
  Correct,
  Wrong,
  Unjudged,
  Unknown,
  Timeout,
  OutOfMemory,
  Crash,
  Rejected
};
inline constexpr std::array kOutcomeNames{"correct", "wrong",         "unjudged", "unknown",
                                          "timeout", "out-of-memory", "crash",    "rejected"};
inline std::string to_string(Outcome outcome) { return kOutcomeNames[static_cast<std::size_t>(outcome)]; }

struct Limits {
  double wall = 0;  ///< In seconds.
  double cpu = 0;
  double memory = 0;  ///< In MB.
  std::size_t cores = 0;

  bool operator==(const Limits&) const = default;
};

/// What a configuration ran, for the header of a report. Older results lack it.
struct Provenance {
  std::string version;
  std::string digest;  ///< Of the program.
  std::string options;
};

/// One finished run: a line of a results file, as docs/suites.md describes it.
struct Record {
  std::string key;    ///< A digest of all that is known to bear on the run before it starts.
  std::string setup;  ///< The same without the task.
  std::string configuration;
  std::string task;
  std::string property;
  std::string data_model;
  Verdict expected = Verdict::Unknown;
  Limits limits;
  std::string output;  ///< The path of what it printed, from the folder of the results.
  Provenance program;

  Outcome outcome = Outcome::Crash;
  Verdict verdict = Verdict::Unknown;
  bool certified = false;
  std::string detail;
  double cpu = 0;
  double wall = 0;
  double memory = 0;
  Host host;
  std::map<std::string, double> stats;  ///< hone's counts and times.
  std::vector<std::string> inputs;      ///< The other files that hone has looked for, found or not.
  std::string inputs_key;               ///< A digest of those, which completes the key.

  bool is_solved() const { return outcome == Outcome::Correct || outcome == Outcome::Unjudged; }
  /// Equal for the runs of one task.
  std::string problem() const { return task + "\n" + property + "\n" + data_model; }
  /// The task, for people.
  std::string title() const { return property.empty() ? task : task + " [" + property + "]"; }
};

/// One line if the run shows a fault of its tool or its task.
std::string fault_text(const Record& record);

/// With its line end.
std::string to_line(const Record& record);
/// Nothing if the line is no record. Throws `std::out_of_range` if it is one of a later version.
std::optional<Record> read_record(std::string_view line);

inline std::string word_for(Verdict verdict) { return std::string(to_string(verdict)); }
std::optional<Verdict> verdict_named(std::string_view name);

}  // namespace hone::cli::suite
