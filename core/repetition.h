#pragma once

#include <cstdint>

namespace hone {

/// Makes a counterexample compact. The `length * written` steps from `first` on are the first rounds of a
/// loop that goes round `rounds` times. In the other rounds, each number follows the polynomial of least
/// degree through its written values, and each array stays as it was last written.
struct Repetition {
  /// Replaying more steps than this one by one throws `Unsupported`.
  static constexpr std::uint64_t kMaxSteps = 100'000'000;
  /// Replay takes many rounds at once where it can, but never among so many first and last steps of a run.
  static constexpr std::uint64_t kStepsAtEachEnd = 1000;

  std::uint32_t first = 0;
  std::uint32_t length = 1;
  std::uint32_t written = 1;
  std::uint64_t rounds = 1;
  bool operator==(const Repetition&) const = default;
};

}  // namespace hone
