#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "hone/checkers/output/input_list.h"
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

  Outcome outcome = Outcome::Crash;
  Verdict verdict = Verdict::Unknown;
  bool certified = false;
  std::string detail;
  double cpu = 0;
  double wall = 0;
  double memory = 0;
  std::string host;
  std::vector<std::string> inputs;  ///< The other files that hone has looked for, found or not.
  std::string inputs_key;           ///< A digest of those, which completes the key.

  bool is_solved() const { return outcome == Outcome::Correct || outcome == Outcome::Unjudged; }
  /// Equal for the runs of one task.
  std::string problem() const { return task + "\n" + property + "\n" + data_model; }
  /// The task, for people.
  std::string title() const { return property.empty() ? task : task + " [" + property + "]"; }
};

/// With its line end.
std::string to_line(const Record& record);
/// Nothing if the line is no record. Throws `std::out_of_range` if it is one of a later version.
std::optional<Record> read_record(std::string_view line);

/// The same as `to_string(Verdict)` reads.
std::optional<Verdict> verdict_named(std::string_view name);

/// All that a worker needs for a run. Both ends are the same program, so it has no version.
struct Order {
  Record record;  ///< Up to its outcome.
  std::vector<std::string> command;
  std::string folder;        ///< To run in.
  std::string links_folder;  ///< To be open as `kLinksDescriptor`, unless it is empty.
  std::string output_path;
  /// The patterns of another tool. hone has none.
  std::string safe;
  std::string unsafe;
  std::vector<StampedFile> watched;  ///< The files that the key stands for.
  std::vector<std::string> task_files;

  bool is_hone() const { return safe.empty() && unsafe.empty(); }
};

inline constexpr int kLinksDescriptor = 9;

std::string to_line(const Order& order);
Order read_order(std::string_view line);

}  // namespace hone::cli::suite
