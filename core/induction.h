#pragma once

#include <cstdint>

namespace hone {

/// Why an invariant holds. It must hold in the first `depth` states of every run, and for the later states
/// `step` says why. The default is plain induction. A program takes one step from cut point to cut point.
struct Induction {
  enum class Step : std::uint8_t {
    AllPaths,     ///< After any `depth` states in which it holds, it holds again.
    SimplePaths,  ///< The same, where these states differ from each other.
    NoLongerRun,  ///< There are no later states.
  };
  /// The certifier refuses to unroll further.
  static constexpr std::uint32_t kMaxDepth = 100'000;

  std::uint32_t depth = 1;
  Step step = Step::AllPaths;

  bool is_plain() const { return *this == Induction(); }
  bool operator==(const Induction&) const = default;
};

}  // namespace hone
